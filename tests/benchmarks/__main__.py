"""The benchmarks: `python tests/benchmarks [PART...] [--corpus tinyshakespeare.txt]`. Use an idle machine."""

import argparse
import compileall
import importlib
import os
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))
PARTS = [
    "building",
    "previewing",
    "notebooks",
    "remeasuring",
    "importing",
    "charting",
    "many_files",
    "scale",
    "sweeping",
    "reading",
    "searching",
    "training",
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--corpus", help="the Tiny Shakespeare text, for the training benchmark")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
compileall.compile_dir(Path(__file__).parents[2] / "build", quiet=1)  # as pip did for the peers
sys.stdout.reconfigure(line_buffering=True)
print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
for part in options.parts or PARTS:
    print(f"\n== {part}")
    if part == "training" and not options.corpus:
        print("Not run: it needs --corpus.")
        continue
    with tempfile.TemporaryDirectory() as folder:
        importlib.import_module(part).run(options.corpus if part == "training" else Path(folder))
