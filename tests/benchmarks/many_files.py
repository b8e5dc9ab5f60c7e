"""A script that reads 50,000 small files: plain, in a first build, and in a build with nothing to do."""

import statistics
import sys

from timing import NO_CHROME, OURS, timed

from workspace import Workspace

FILES, ROUNDS = 50_000, 3
SCRIPT = """
from pathlib import Path


def measure():
    return {"total": sum(int(file.read_text()) for file in Path("data").glob("*/*.txt"))}
"""


def run(folder):
    project = Workspace(folder / "many")
    project.write(".gitignore", ".cache/\nsite/\ndata/\n")
    project.write("measure/m.py", SCRIPT)
    project.write("content/a.md", "# A\n\nThey add up to {{ m.total }}.")
    for number in range(FILES):
        project.write(f"data/{number % 50}/{number}.txt", str(number))
    plain = [sys.executable, "-Bc", "import runpy; runpy.run_path('measure/m.py')['measure']()"]
    times = {"the script alone": [], "a first build": [], "a build with nothing to do": []}
    for _ in range(ROUNDS):
        for made in ("measure/results/m.json", ".cache/fingerprints.json"):
            (project.root / made).unlink(missing_ok=True)
        for seconds, command in zip(times.values(), (plain, [*OURS, "build"], [*OURS, "build"]), strict=True):
            seconds.append(timed(command, project.root, NO_CHROME)[0])
    for name, seconds in times.items():
        print(f"{name}: {statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})")
    print(f"The result has {len(project.read('measure/results/m.json')):,} bytes.")
