"""From a save of code until the server gives its new number: `preview --measure` beside `quarto preview`."""

import os
import time
from statistics import median

from peers import from_conda
from previewing import serving, wait_for
from timing import OURS

from notebooks import SMALL, document, quarto_environment
from workspace import Workspace

SAVES = 7
REST = 2  # seconds between saves, so that neither server is still busy with the last one
TORCH = "import torch\n\ntotal = int(torch.ones(100).sum()) * 1000 + NUMBER"
SCRIPT = (
    "import torch\n\ndef measure():\n    return {'text': f'R{int(torch.ones(100).sum()) * 1000 + NUMBER}'}\n"
)
SHOWN = "print(f'R{total}')"
NOTEBOOK = document([*SMALL, f"total = len(x) * 500 + NUMBER\n{SHOWN}"])
# For each tool, the file that is edited and its text. Quarto has no scripts, so it gets the code as a cell.
CASES = {
    "a torch script": (("measure/m.py", SCRIPT), ("post.qmd", document([f"{TORCH}\n{SHOWN}"]))),
    "a notebook of 7 cells, 2 plots": (("content/post.qmd", NOTEBOOK), ("post.qmd", NOTEBOOK)),
}


def run(folder):
    quarto = from_conda("quarto")
    os.environ.update(quarto_environment(quarto))
    # Quarto keeps its default, a kernel that stays alive between renders.
    commands = [*OURS, "preview", "--measure"], [quarto, "preview", "post.qmd", "--no-browser"]
    print(f"Medians of {SAVES} saves, with their range.")
    for case, files in CASES.items():
        ours, theirs = (
            time_saves(Workspace(folder / case / str(tool)), command, *files[tool], page)
            for tool, (command, page) in enumerate(zip(commands, ("post.html", ""), strict=True))
        )
        for name, times in (("measurepress", ours), ("Quarto", theirs)):
            print(f"{case}, {name}: {median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")
        print(f"  Quarto takes {median(theirs) / median(ours):.1f} times as long.")


def time_saves(project, command, path, text, page):
    def save(number):
        started = time.perf_counter()
        project.write(path, text.replace("NUMBER", str(number)).encode())
        return started

    if path.endswith(".py"):
        project.write("content/post.md", "# A\n\nIt gave {{ m.text }}.")
    save(0)
    seconds = []
    with serving(command, project.root) as address:
        wait_for(address + page, "R100000", pause=0.2)
        for number in range(1, SAVES + 1):
            time.sleep(REST)
            started = save(number)
            wait_for(address + page, f"R{100000 + number}", pause=0.02)
            seconds.append(time.perf_counter() - started)
    return seconds
