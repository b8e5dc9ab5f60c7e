SWEEP = {"k": [1, 2]}


def measure(k, files):
    (files / "log.of-some-host").write_text(str(k))
    return {"twice": 2 * k, "log": files / "log.of-some-host"}
