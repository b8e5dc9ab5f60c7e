import json
import random
import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from reading_alone import visible
from structure import read, structure

CASES = json.loads((Path(__file__).parent / "github_cases.json").read_text())
GITHUB = MarkdownIt("gfm-like")
SPANS = [
    "plain words", "*a **b** c*", "**a *b***", "~~old~~ new", "`x * y`", "d_model and n_heads", "2 * 3 * 4",
    "[a](https://example.org/F_(x))", "see https://example.org/a_b.", "costs \\$5", "a \\<b> c", "C:\\Users\\me",
    "**K**ey", "*x*{i}", "#1 cause", "_under_ __bold__", "[*a* `b`](https://example.org)", "a & b &copy; c < d",
    "``a ` b``", "<kbd>Ctrl</kbd>", "**`code`**, *[x](https://example.org)*", "![alt](https://example.org/i.png)",
    "[a*b](https://example.org) [c*d](https://example.org)", "[a [b](https://example.org)] (c)", "[[1](https://example.org)]",
    "[![b](https://example.org/i.png)](https://example.org)", "[Paper][] and [*the* paper][PAPER]", "x[i][j] [paper] ![a][paper]",
]  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_markdown_as_editors_type_it(case):
    html, problems = read(case["markdown"])
    assert not problems
    assert structure(html) == structure(case["html"])


LINKS = [
    "[a]: <https://example.org/my file> 'One\ntitle'\n\n[a]",
    "[a\\]b]:https://example.org/_(c) (A \\) title)\n\n[A\\]B]",
    '[long name]:\n<https://example.org/x>\n"Say \\"so\\""\n\n[Long  Name][]',
    "[Straße]: https://example.org\n\n[x][STRASSE]",
    "[a]: <https://example.org/x>(y)\n\n[a]",
    "[ ]: https://example.org\n\n[ ] and []",
    '[a]: https://example.org\n"Not a title" after all\n\n[a]',
    "[a]: <https://example.org/a b>\nTitle\n---\n[a]",
    '[a](https://example.org/b\\)\\:c\\&amp;) [d](https://example.org/e\u00a0"f")',
]


@pytest.mark.parametrize("markdown", LINKS)
def test_links_lead_where_they_do_on_github(markdown):
    def links(html):
        found = re.findall(r'<a href="(.*?)"(?: title="(.*?)")?', html, re.DOTALL)
        return [(unquote(unescape(address)).split(), unescape(title).split()) for address, title in found]

    (ours, problems), theirs = read(markdown), GITHUB.render(markdown)
    assert not problems
    assert (structure(ours), links(ours)) == (structure(theirs), links(theirs))


JOINS = {
    "批量越大速\n度越快，\n结果如下。": "批量越大速度越快，结果如下。",
    "これは**速い**\n[カタカナ](https://example.org) \nです": "これは速いカタカナです",
    "> 他说“好”\n> 然后，\n> {{ 3 }} 个": "他说“好”然后，3 个",
    "用\nNumPy\n计算": "用 NumPy 计算",
    "한국어는\n띄어 씁니다": "한국어는 띄어 씁니다",
    "```table\ndata: m\ncaption: 批量\n  越大\n```": "Table 1. 批量越大 Measured",
}


@pytest.mark.parametrize("markdown", JOINS)
def test_a_line_break_is_no_space_in_chinese_or_japanese(markdown):
    assert visible(markdown, m=[{"a": 1}]).endswith(JOINS[markdown])


def blocks(rng, depth):
    lines = []
    for _ in range(rng.randint(1, 3)):
        lines += [""] * (bool(lines) and rng.random() < 0.6) + block(rng, depth)
    return lines


def block(rng, depth):
    span = rng.choice(SPANS)
    leaves = [
        [span],
        [span, rng.choice([*SPANS, "2017. Then more"])],
        ["a\\", "b"],
        [f"{'#' * rng.randint(2, 4)} {span}"],
        ["```sh", "- ls", "", "  x", "```"],
        ["~~~", "> y", "~~~~"],
        ["| a | b |", "|---|--:|", f"| {span} | `x\\|y` |", ""],
        ["***"],
        ["Title", "---"],
        ["words", "", "    x = 1"],
    ]
    choice = rng.random()
    if not depth or choice < 0.45:
        return rng.choice(leaves)
    if choice < 0.6:
        return [f"> {line}".rstrip() for line in blocks(rng, depth - 1)]
    marker, lines = rng.choice(["- ", "* ", "+ ", "1. ", "1) ", "-   ", "1.  "]), []
    indent, gap = " " * rng.choice([len(marker), 4]), [""] * (rng.random() < 0.3)
    for _ in range(rng.randint(1, 3)):
        first, *rest = [
            rng.choice(SPANS),
            *([""] * rng.randint(0, 1) + blocks(rng, depth - 1)) * rng.randint(0, 1),
        ]
        lines += [marker + first, *(indent + line if line else "" for line in rest), *gap]
    return lines


@pytest.mark.parametrize("seed", range(10))
def test_nested_constructs_agree_with_markdown_it(seed):
    rng = random.Random(seed)
    for _ in range(150):
        markdown = "\n".join(blocks(rng, 3)) + "\n\n[paper]: https://example.org/p.png\n"
        html, problems = read(markdown)
        assert not problems, markdown
        assert structure(html) == structure(GITHUB.render(markdown)), markdown


def test_emphasis_does_not_run_out_of_a_claim():
    html, problems = read('[2*3 is six]{check="2 * 3 == 6"}, and 4*5 is *not*.')
    assert not problems
    assert "2*3 is six" in html and "4*5 is <em>not</em>" in html
