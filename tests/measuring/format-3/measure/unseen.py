import subprocess


def measure():
    return {"n": int(subprocess.check_output("cat data/a.csv | wc -l", shell=True))}
