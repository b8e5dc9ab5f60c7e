def measure(base_files):
    return {"n": sum(int((folder / "log.of-some-host").read_text()) for folder in base_files)}
