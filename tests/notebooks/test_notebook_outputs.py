"""Every kind of output, beside what Jupyter's own kernel gives, and as the page shows it."""

import base64
import io
import json
import re

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

from notebook_writing import code, notebook, text
from workspace import Workspace, visible_text

PLOTLY = "application/vnd.plotly.v1+json"
CELLS = [
    "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\nimport sys\nimport matplotlib.pyplot as plt\nimport pandas as pd\nfrom IPython.display import *",
    "print('out')\nprint('err', file=sys.stderr)\n6 * 7",
    "'quiet';",
    "_ + 1",
    "!echo from the shell",
    "%%capture caught\nprint('hidden')",
    "caught.stdout",
    "print('before'); display('between'); print('after')",
    "#| label: fig-line\n#| fig-cap: A line\n#| fig-alt: It rises\nplt.plot([1, 2])\nplt.show()",
    "plt.bar([1], [2]); plt.savefig('bar.svg'); plt.savefig('bar.pdf'); plt.show(); print('shown'); plt.imshow([[1, 2]]);",
    "#| label: tbl-scores\nframe = pd.DataFrame({'model': ['a', '<b>'], 'score': [0.5, -1.25]})\nframe",
    "display(Markdown('**bold** {{ frame }}'), Math(r'x^2'), HTML('<i onclick=\"x()\">slanted</i>'), JSON({'a': 1}))",
    'SVG(\'<svg xmlns="http://www.w3.org/2000/svg" width="400" height="9"><circle r="4"/></svg>\')',
    "print('gone'); clear_output(wait=True); print('stays')",
    "handle = display('first', display_id=True)",
    "handle.update('second')",
    "import asyncio\nawait asyncio.sleep(0, 'awaited')",
    "import plotly.graph_objects as go\ngo.Figure(go.Scatter(x=[1, 2], y=[3, 5]))",
    code("raise ValueError('on purpose')", tags=["raises-exception"]),
    text("See @fig-line and [](#tbl-scores)."),
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("outputs"))
    project.write("content/a.ipynb", notebook(*CELLS))
    project.build()
    return project


def essence(output):
    """What an output says, in its richest form. Pictures are compared by their pixels."""
    if output.output_type == "stream":
        return output.name, output.text.replace("\r\n", "\n")
    if output.output_type == "error":
        return output.ename, output.evalue
    data = output.data
    if "image/png" in data:
        return "picture", Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).tobytes()
    if PLOTLY in data:
        return "chart", data[PLOTLY]["data"]
    if "application/json" in data:  # We show it as text.
        data = {"text/plain": json.dumps(data["application/json"], indent=1)}
    kind = next(
        kind
        for kind in (
            "image/svg+xml",
            "text/html",
            "text/markdown",
            "text/latex",
            "text/plain",
        )
        if kind in data
    )
    return output.output_type, kind, re.sub(r"(?s)<style.*?</style>", "", str(data[kind])).split()


def download(project):
    (name,) = (name for name in project.snapshot() if name.endswith(".ipynb"))
    found = nbformat.reads(project.read(f"site/{name}"), 4)
    nbformat.validate(found)
    return found


def test_the_outputs_are_those_of_nbclient(built, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    theirs = nbformat.reads(built.read("content/a.ipynb"), 4)
    NotebookClient(theirs).execute()
    expected = [[essence(output) for output in cell.get("outputs", ())] for cell in theirs.cells]
    assert [
        [essence(output) for output in cell.get("outputs", ())] for cell in download(built).cells
    ] == expected
    assert sum(map(len, expected)) >= 20


def test_outputs_are_the_blocks_of_any_article(built):
    html = built.read("site/a.html")
    assert re.search(
        r'(?s)<figure class="figure" id="fig-line">.*?alt="It rises".*?<b>Figure 1\.</b> A line', html
    )
    assert re.search(
        r'(?s)id="tbl-scores">.*?<td>&lt;b&gt;</td><td class="right">−1.25</td>.*?<b>Table 1\.</b>', html
    )
    assert html.count('<figure class="figure"') == 4
    assert '<figure class="chart"' in html
    assert "<strong>bold</strong> {{ frame }}" in html
    assert "<msup>" in html
    assert "<i>slanted</i>" in html
    assert "See Figure 1 and Table 1." in visible_text(html)
    assert json.loads(built.read("measure/results/a.json"))["points"][0]["value"]["variables"] == {}


def test_the_same_notebook_gives_the_same_stored_bytes(built, project):
    def stored(each):
        files = each.snapshot("measure")
        return {name: re.sub(rb'"(seconds|checksum)": [^,\n]+', b"", data) for name, data in files.items()}

    project.write("content/a.ipynb", notebook(*CELLS))
    project.ok("measure")
    assert stored(project) == stored(built)
    assert len(stored(built)) >= 5
