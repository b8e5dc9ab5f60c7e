import resource
from xml.etree import ElementTree

import html5lib
import pytest

NASTY = "</script><b>*x* $y$ {{ z }} & \\frac \" ' %{x}"


@pytest.mark.parametrize(
    "expression",
    ["''.__class__", "m.keys()", "lipsum", "cycler.__init__", "m | attr('items')", "[m] | map('attr', 'x')",
     "[m] | map(attribute='__class__') | first", "'{0.__class__}'.format(m)", "range(9)", "self", "m | pprint",
     "'%r' | format(m)", "m ~ ''"],
)  # fmt: skip
def test_an_expression_reaches_nothing_but_data(project, expression):
    project.script("m", "{'n': 1}")
    project.write("content/a.md", f"{{{{ {expression} }}}}")
    assert project.fails().startswith("content/a.md:1: ")


@pytest.mark.parametrize(
    ("article", "message"),
    [
        ("```chart\nkind: data.gapminder\ndata: m.rows\n```", "unknown chart kind"),
        ("```chart\nkind: __loader__\ndata: m.rows\n```", "unknown chart kind"),
        (
            "```chart\nkind: bar\ndata: m.rows\nx: x\nlayout: {images: [{source: x}]}\n```",
            "cannot hold maps or",
        ),
        ("![x](../secret.png)", "is outside content/"),
        ("![x](%2e%2e/%2e%2e/outside.png)", "is outside content/"),
        ("![x](file:///etc/hostname)", "cannot be published"),
        ("![x](out.png)", "links to outside the project"),
        ("![x](hidden.png)", "links to outside the project"),
        ("[x](.env)", "is a hidden file"),
        ("[x](draft.md)", "is a draft"),
        ("[x](page.html)", "can run a script"),
        ("![x](active.svg)", "can run a script"),
        ("[x](javascript:alert(1))", "cannot be published"),
        ('<a href=" jav&#x61;script:alert(1)">x</a>', "cannot be published"),
        ("[x]({{ m.link }})", "cannot be published"),
        ('<img src="x.png" onerror="alert(1)">', "'onerror' is not allowed"),
        ("<SCRIPT src=x>", "cannot hold a script"),
    ],
)
def test_an_article_cannot_run_or_read_anything(project, tmp_path, article, message):
    project.script("m", "{'rows': [{'x': 1}], 'link': 'javascript:alert(1)'}")
    for path in (
        "secret.png",
        "../outside.png",
        ".env",
        "content/.env",
        "content/page.html",
        "content/x.png",
    ):
        project.write(path, "secret")
    project.write("content/active.svg", "<svg onload='alert(1)'/>")
    project.write("content/draft.md", "---\ndraft: true\n---\n")
    (project.root / "content/out.png").symlink_to(tmp_path / "outside.png")
    (project.root / "content/hidden.png").symlink_to(project.root / ".env")
    project.write("content/a.md", article)
    assert message in project.fails()


@pytest.mark.parametrize("link", ["content/a.md", "content/folder", "templates/assets/x.txt"])
def test_a_symbolic_link_out_of_the_project_is_refused(project, tmp_path, link):
    project.write("../outside/b.md", "secret")
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(tmp_path / ("outside" if "folder" in link else "outside/b.md"))
    assert f"{link}:1: this links to outside the project" in project.fails()


def test_drafts_comments_dotfiles_and_unshown_values_stay_private(project):
    project.script("m", "{'shown': 1, 'kept': 'PRIVATE', 'n': 9753197531}")
    project.write("pyproject.toml", "[tool.measurepress]\nurl = 'https://example.org'")
    project.write("content/draft.md", "---\ntitle: PRIVATE\nDraft: Yes\n---\n![x](draft.png) {{ unfinished")
    for path in ("draft.png", ".notes.md", ".hidden/b.md", "unlinked.txt"):
        project.write(f"content/{path}", "PRIVATE")
    project.write(
        "content/a.md",
        """
        # A <!-- PRIVATE -->

        {{ m.shown }} [Big]{check="m.n > 1"} <!-- PRIVATE

        - PRIVATE {{ m.kept }}
        -->

        <!--
        ```
        PRIVATE
        -->
        | a <!-- | PRIVATE --> |
        |---|
        """,
    )
    project.build()
    assert [
        path for path, data in project.snapshot().items() if b"PRIVATE" in data or b"9753197531" in data
    ] == []
    assert "A 1 Big" in project.text()


def test_a_measured_string_stays_text_everywhere(project):
    project.script("m", repr({"s": NASTY, "rows": [{NASTY: NASTY}]}))
    project.write("pyproject.toml", "[tool.measurepress]\nurl = 'https://example.org'")
    project.write(
        "content/a.md",
        """
        ---
        title: {{ m.s }}
        summary: {{ m.s }}
        ---
        {{ m.s }}

        $x + {{ m.s }}$ ![{{ m.s }}](https://example.org/i.png)
        ```table
        data: m.rows
        ```
        """,
    )
    project.build()
    page, index = (
        html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(project.read(f"site/{name}.html"))
        for name in ("a", "index")
    )
    for path in ("title", "h1", "article/p", "th", "td", "{*}math/{*}mn"):
        assert "".join(page.find(f".//{path}").itertext()) == NASTY
    assert (
        page.find(".//img").get("alt") == page.find(".//meta[@property='og:title']").get("content") == NASTY
    )
    assert index.find(".//li/h2/a").text == index.find(".//li/p").text == NASTY
    entry = ElementTree.fromstring(project.read("site/feed.xml")).find("{*}entry")
    assert entry.find("{*}title").text == entry.find("{*}summary").text == NASTY


def within_limits():
    """CPU time rather than a stopwatch, so that a busy machine cannot fail the test."""
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


ALIASES = "\n".join(f"  a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]" for i in range(12))
DOUBLING = "\n".join(f"a{i + 1}: [a{i}, a{i}, a{i}]" for i in range(35))
SLIDERS = "\n".join(f"s{i}: {{slider: {{to: 99}}}}" for i in range(6))
OVER_A_LIMIT = {
    "article": ("word " * 1_100_000, "limit of 5 MB"),
    "states": (
        f"```controls\n{SLIDERS}\n```\n{{{{ s0 + s1 + s2 + s3 + s4 + s5 }}}}",
        "limit of 2,000 states",
    ),
    "one slider": ("::: explorable\n```controls\ns: {slider: {to: 1e15}}\n```\n:::", "limit of 2,000 states"),
    "quotes": (">" * 100_000, "nested over the limit"),
    "lists": ("".join("  " * i + "- a\n" for i in range(1000)), "nested over the limit"),
    "tags": ("<b>" * 5000 + "</b>" * 5000, "nested over the limit"),
    "brackets": ("[" * 100_000, "Markdown marks"),
    "emphasis": ("*a _b " * 1000 + "c" + " b_ a*" * 1000, "nested over the limit"),
    "math": ("$" + "{" * 5000 + "x" + "}" * 5000 + "$", "nested over the limit"),
    "YAML": ("```chart\ndata: " + "[" * 100_000 + "\n```", "nested over the limit"),
    "aliases": (f"```chart\nlayout:\n  a0: &a0 [x]\n{ALIASES}\n```", "aliases"),
    "front matter aliases": ("---\nauthors: [&a [x], [*a, *a]]\n---", "aliases"),
    "power": ("{{ 9**(9**9) }}", "too large"),
    "repetition": ("{{ 'a' * 10**10 }}", "needs numbers"),
    "width": ("{{ '%9999999999d' % 1 }}", "too wide"),
    "rounding": ("{{ 1 | round(-(10**9)) }}", "cannot be rounded"),
    "replacing": ("{{ 'aaaaaaaaaa'" + " | replace('a', 'aaaaaaaaaa')" * 12 + " }}", "over the limit"),
    "doubling": (f"```let\na0: [1]\n{DOUBLING}\n```\n{{{{ a35 == a35 }}}}", "over the limit"),
    "parentheses": ("{{ " + "(" * 900 + "1" + ")" * 900 + " }}", "too deep"),
}


@pytest.mark.parametrize("case", OVER_A_LIMIT)
def test_an_article_over_a_limit_is_refused_quickly(project, case):
    article, message = OVER_A_LIMIT[case]
    project.write("content/a.md", article)
    errors = project.fails(preexec_fn=within_limits)
    assert errors.startswith("content/a.md:") and message in errors


@pytest.mark.parametrize("value", ["'x' * 60_000_000", "[0.123456789] * 9_000_000", "[[1.5] * 9999] * 99999"])
def test_a_result_over_the_limit_is_refused_quickly(project, value):
    project.script("m", f"{{'big': {value}}}")
    assert "measure/m.py:3: m failed: the result is over the limit" in project.fails(preexec_fn=within_limits)


def test_a_results_file_over_the_limit_is_refused_quickly(project):
    project.script("m", "{}")
    project.write("measure/results/m.json", b" " * 51_000_000)
    assert "limit of 50 MB" in project.fails(preexec_fn=within_limits)
