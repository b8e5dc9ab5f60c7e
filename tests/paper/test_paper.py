"""A paper that is made of the export compiles with pdflatex, and shows the measured numbers.

These tests need TeX (Debian's texlive-latex-recommended), so `make test` leaves them to `.ci/run`.
"""

import subprocess

import pypdfium2

from measurepress.export.latex import from_text
from measurepress.export.symbols import MATH, TEXT

MEASUREMENT = """
def measure():
    gain = 0.125
    methods = {"[ours] R&D_2 #1": gain, "*λ ≤ 50% {x} ~^\\\\": -0.5}
    rows = [
        {"method": method, "set": name, "seed": seed, "score": base + seed / 100}
        for method, base in methods.items()
        for name in ("A$B", "Ω")
        for seed in (0, 1, 2)
    ]
    return {"gain": gain, "rate": 3e-5, "steps": 12000, "who": r"Dvořák \\input{x} <a|b> --", "rows": rows}
"""
ARTICLE = r"""
# Trial

```let
gain: trial.gain
net_loss: -trial.gain
rate: trial.rate
steps: trial.steps
who: trial.who
rows: trial.rows
```

```table
id: results
data: trial.rows
rows: method
across: set
spread: seed
columns: {score: 'Score $\hat{\alpha}_1^2 / \sqrt{\mathbb{R}}$'}
best: {score: max}
```

```chart
id: scores
kind: bar
data: trial.rows | where(set="Ω", seed=0)
x: method
y: score
title: Gained {{ gain }} in all
caption: Only on the page.
```
"""
PAPER = r"""
\documentclass[twocolumn]{article}
\usepackage{booktabs,graphicx}
\input{measured/trial/values.tex}
\begin{document}
%s
\end{document}
"""
BODY = r"""
\section{A gain of \measured{gain}}
Net \measured{net_loss}. Rate \measured{rate}. Then $n = \measured{steps}$. By \measured{trial/who}.

\begin{table*}\input{measured/trial/results.tex}\caption{Best is \measured{gain}}\end{table*}
\includegraphics[width=\linewidth]{measured/trial/scores.pdf}
\includegraphics[width=\linewidth]{measured/trial/scores.png}
"""


def pdflatex(project, body, paper=PAPER):
    folder = project.write("paper/paper.tex", paper % body).parent
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def compiled(project, body, paper=PAPER):
    """The text of the paper, without its spaces."""
    done = pdflatex(project, body, paper)
    assert done.returncode == 0, done.stdout
    pages = pypdfium2.PdfDocument((project.root / "paper/paper.pdf").read_bytes())
    return "".join("".join(page.get_textpage().get_text_range() for page in pages).split())


def test_the_paper_shows_the_measured_numbers_and_then_the_new_ones(project, with_whole_chrome):
    project.write("pyproject.toml", '[tool.measurepress]\nexport = "paper/measured"')
    project.write("measure/trial.py", MEASUREMENT)
    project.write("content/trial.md", ARTICLE)
    project.ok("build", env=with_whole_chrome)
    text = compiled(project, BODY)
    for words in (
        "Againof0.125",
        "Net−0.125.",
        "Rate3×10−5.",
        "n=12,000.",
        "\\input{x}<a|b>--",
        "Bestis0.125",
    ):
        assert words in text
    for words in ("[ours]R&D", "2#1", "*λ≤50%{x}", "A$B", "0.135±0.010", "−0.490±0.010", "Gained0.125inall"):
        assert words in text
    assert "Onlyonthepage" not in text

    project.edit("measure/trial.py", "0.125", "0.375")
    project.ok("build", env=with_whole_chrome)
    text = compiled(project, BODY)
    assert all(words in text for words in ("Againof0.375", "0.385±0.010", "Gained0.375inall"))
    assert "0.125" not in text and "0.135" not in text


def test_a_name_without_one_value_stops_latex(project):
    project.write("content/trial.md", "# A\n\n```let\nsame: 1\ngain: 2\nrows: '[3]'\n```")
    project.write("content/other.md", "# B\n\n```let\nsame: 1\ngain: 4\n```")
    project.ok("export", "paper/measured")
    both = PAPER.replace("\\begin", "\\usepackage{amsmath,hyperref}\\input{measured/other/values}\\begin")
    body = (
        r"\tableofcontents\section{Is \measured{same}} \measured{trial/gain} and $x_{\measured{other/gain}}$"
    )
    compiled(project, body, both)
    assert compiled(project, body, both).startswith("Contents1Is111Is12andx4")
    assert "'gain' has two values" in pdflatex(project, r"\measured{gain}", both).stdout
    for name in ("gian", "rows"):
        done = pdflatex(project, rf"\section{{\measured{{{name}}}}}")
        assert done.returncode and f"'{name}' is not an exported value" in done.stdout


def test_every_character_that_we_know_compiles_without_a_package(project):
    characters = [*MATH, *TEXT, *"éàüñçřąőåşșęžīėắ", *"¹²⁻ₖ₂𝐱ℝ𝒩𝜃", "α̂", "ά", *map(chr, range(32, 127))]
    body = " ".join(from_text(f"a{character}b") for character in characters)
    assert body.isascii()
    assert "aαb" in compiled(project, body, "\\documentclass{article}\\begin{document}%s\\end{document}")
