"""BibTeX as publishers and reference managers export it."""

import pytest

from measurepress.articles.references.bibliography import Bibliography
from measurepress.articles.words import Words
from measurepress.problems import ProblemsFound
from workspace import visible_text


def described(fields, others=""):
    return Bibliography(f"{others}\n@article{{a, {fields}}}".encode()).describe("a", Words({}))


TITLES = {
    r"Patches of $16\times 16$ and $\beta$-models in $O(n^2)$": "Patches of 16×16 and β-models in O(n²)",
    r"{\{}ABC{\}} and \{XY\} with \LaTeX{} {\em now} \textsc{Big} {\it it} \texttt{t}": "{ABC} and {XY} with LaTeX now Big it t",
    r"It\textquotesingle s \textendash{} \textbar{} \textless{}x\textgreater{} 5\texttimes 5 \textasciitilde{}3 \textbeta": "It's – | <x> 5×5 ~3 β",
    r"``R & D'' at 50% of $5 or $6, #1 in a_b --- x\textsuperscript{2}": "“R & D” at 50% of $5 or $6, #1 in a_b — x²",
    "Flies <i>in vivo</i> &amp; out": "Flies in vivo & out",
    "Ends in a backslash\\": "Ends in a backslash",
}


@pytest.mark.parametrize("tex", TITLES)
def test_a_title(tex):
    assert described(f"title={{{tex}}}")["title"] == TITLES[tex]


def test_names():
    names = r"Mar{\'i}a Garc{\'\i}a and Ji\v{r}\'{\i} Nov\'ak and Lema\^{\i}tre, A. and {\L}ukasz K. and Erd\H{o}s, P."
    assert (
        described(f"author={{{names}}}")["authors"]
        == "María García, Jiří Novák, A. Lemaître, Łukasz K. and P. Erdős"
    )
    assert (
        described("author={King, Jr., Martin and {Barnes, Inc.}}")["authors"]
        == "Martin King Jr. and Barnes, Inc."
    )
    assert described("author={Ada B, Grace H, Alan T}")["authors"] == "Ada B, Grace H, Alan T"


SOURCES = {
    "eprint={arXiv:2001.00001}": ("arXiv:2001.00001", "https://arxiv.org/abs/2001.00001"),
    "eprint={cs/0112017v1}, archivePrefix={arXiv}": ("arXiv:cs/0112017v1", "https://arxiv.org/abs/cs/0112017v1"),
    "journal={arXiv preprint arXiv:2001.00001}, eprint={2001.00001}": ("arXiv preprint arXiv:2001.00001", "https://arxiv.org/abs/2001.00001"),
    "eprint={12345678}, eprinttype={pubmed}": ("PMID 12345678", "https://pubmed.ncbi.nlm.nih.gov/12345678/"),
    "eprint={2334029}, eprinttype={jstor}, journaltitle={J}": ("J, JSTOR 2334029", "https://www.jstor.org/stable/2334029"),
    "eprint={2020.01234}, archiveprefix={bioRxiv}": ("", ""),
    "eprint={12345678}": ("", ""),
    "eprint={https://example.org/paper.pdf}, journal={J}": ("J", "https://example.org/paper.pdf"),
    r"howpublished={\url{https://example.org/~me/a_b--c}}": ("https://example.org/~me/a_b--c",) * 2,
    r"doi={10.1000/a\_b}, url={javascript:alert(1)}": ("", "https://doi.org/10.1000/a_b"),
}  # fmt: skip


@pytest.mark.parametrize("fields", SOURCES)
def test_the_venue_and_the_link(fields):
    entry = described(fields)
    assert (entry["venue"], entry["url"]) == SOURCES[fields]


def test_crossref_gives_the_venue_and_the_year():
    entry = described(
        "title={T}, crossref={P}", "@proceedings{p, title={Proc}, year=2019, url={https://example.org}}"
    )
    assert entry == {"authors": "", "title": "T", "venue": "Proc", "year": "2019", "url": ""}


def test_a_file_as_people_keep_it(editor):
    editor.project.write(
        "content/references.bib",
        r"""
        Kept by me@example.org (Ada).
        @comment{ @misc{a, title={Old}} }
        @string{Jn = "Journal"}
        @article{a, title={New}, month=Sept, year=2020,  % from Crossref
          keywords={x}, keywords={y}, journal=jn # " of X"}
        @misc{uncited, title={\nope}}
        """,
    )
    assert "New 2020 Journal of X" in visible_text(editor.html("[@a], says @ada"))
    assert editor.errors("As @a says") == "1: write a citation as [@a], or \\@a for the characters\n"


FAULTS = {
    r"journal={\apj}": r"in 'a', the command \apj is unknown; write what it stands for",
    r"title={a \url}": r"in 'a', the command \url lacks an argument; add one in braces",
    "journal=jmlr": "in 'a', no @string defines 'jmlr'; put the journal in braces",
    "year=2019, year=2020": "in 'a', 'year' is given twice; remove one",
    "crossref={gone}": "in 'a', its crossref 'gone' is not in this file; add it",
}


@pytest.mark.parametrize("fields", FAULTS)
def test_what_would_be_lost_is_refused(fields):
    with pytest.raises(ProblemsFound) as found:
        described(fields)
    assert str(found.value) == f"content/references.bib:2: {FAULTS[fields]}"


def test_names_are_joined_in_the_projects_words():
    works = Bibliography(b"@misc{a, author = {Ada and Grace}} @misc{b, author = {Ada and others}}")
    german = Words({"{others} and {last}": "{others} und {last}", "{names} et al.": "{names} u. a."})
    assert works.describe("a", Words({}))["authors"] == "Ada and Grace"
    assert [works.describe(key, german)["authors"] for key in "ab"] == ["Ada und Grace", "Ada u. a."]
