"""Notebooks, beside Quarto. Its Python needs ipykernel, nbclient and jupyter-cache."""

import statistics
import sys
import time
from pathlib import Path

from peers import from_conda
from timing import OURS, timed

from workspace import Workspace

ROUNDS = 3
IMPORTS = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd"
SMALL = [
    IMPORTS,
    "rng = np.random.default_rng(0)\nx = np.linspace(0, 6, 200)\ny = np.sin(x) + rng.normal(0, 0.2, 200)",
    "plt.scatter(x, y, s=8);",
    "fit = np.polyfit(x, y, 5)\nprint(fit.round(3))",
    "plt.plot(x, np.polyval(fit, x))\nplt.plot(x, np.sin(x));",
    "pd.DataFrame({'x': x, 'y': y}).describe()",
]
LARGE = [IMPORTS + "\nx = np.linspace(0, 6, 200)"] + [
    [
        f"plt.plot(x, np.sin({number} * x / 50));",
        f"print(x.mean() * {number})",
        f"pd.DataFrame({{'x': x * {number}}}).head(3)",
    ][(number - 1) % 3]
    for number in range(1, 300)
]


def document(cells):
    """Quarto runs an .ipynb file only if asked to, so both are given the same .qmd file."""
    parts = [
        f"Step {number}, in which $x^2$ is *not* edited.\n\n```{{python}}\n{code}\n```"
        for number, code in enumerate(cells)
    ]
    return "---\ntitle: A notebook\n---\n\n" + "\n\n".join(parts) + "\n"


def edit(file):
    file.write_text(file.read_text().replace("Step 1,", f"Edited at {time.time()}. Step 1,", 1))


def first_and_edit(folder, text, file, command, env, rounds):
    """Median seconds of a build with no cache, and of the build after an edit of prose."""
    firsts, edits = [], []
    for number in range(rounds):
        project = Workspace(folder / str(number))
        project.write(file, text.encode())
        firsts.append(timed(command(is_first=True), project.root, env)[0])
        timed(command(is_first=False), project.root, env)  # This fills Quarto's cache.
        edit(project.root / file)
        edits.append(timed(command(is_first=False), project.root, env)[0])
    return statistics.median(firsts), statistics.median(edits)


def quarto_environment(program):
    """What activating its conda environment would set, with this Python as its kernel."""
    prefix, settings = Path(program).parent.parent, {"QUARTO_PYTHON": sys.executable}
    if (prefix / "conda-meta").is_dir():
        tools = {
            "DENO": "deno",
            "PANDOC": "pandoc",
            "ESBUILD": "esbuild",
            "DART_SASS": "sass",
            "TYPST": "typst",
        }
        settings |= {f"QUARTO_{name}": str(prefix / "bin" / tool) for name, tool in tools.items()}
        settings |= {
            "QUARTO_DENO_DOM": str(prefix / "lib/deno_dom.so"),
            "QUARTO_SHARE_PATH": str(prefix / "share/quarto"),
        }
        settings["QUARTO_CONDA_PREFIX"] = str(prefix)
    return settings


def run(folder):
    quarto = from_conda("quarto")

    def render(is_first):
        return [quarto, "render", "post.qmd", "--no-execute-daemon", *["--cache"] * (not is_first)]

    for name, cells, rounds in (("6 cells, 2 plots", SMALL, ROUNDS), ("300 cells, 100 plots", LARGE, 1)):
        text, place = document(cells), folder / str(len(cells))
        ours = first_and_edit(
            place / "ours", text, "content/post.qmd", lambda is_first: [*OURS, "build"], {}, rounds
        )
        print(f"{name}: first build {ours[0]:.2f} s, edit of prose {ours[1]:.2f} s")
        theirs = first_and_edit(
            place / "quarto", text, "post.qmd", render, quarto_environment(quarto), rounds
        )
        print(f"  Quarto: first build {theirs[0]:.2f} s, edit of prose with its cache {theirs[1]:.2f} s")
        print(f"  ours over Quarto's: {ours[0] / theirs[0]:.2f} and {ours[1] / theirs[1]:.3f}")
