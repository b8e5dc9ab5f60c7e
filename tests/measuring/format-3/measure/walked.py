import os


def measure():
    names = [name for *_, names in os.walk(".") for name in names]
    return {"n": sum(name.endswith(".csv") for name in names) * int(os.environ["SCALE"])}
