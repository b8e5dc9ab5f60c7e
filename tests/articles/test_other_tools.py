"""Another tool's syntax comes out as it was meant, or is refused with what to write."""

import re

import pytest

from structure import page, problems
from workspace import visible_text

CALLOUTS = {
    "> [!NOTE]\n> Body": ("note", "Note"),
    "> [!NOTE] My *title*\n> Body": ("note", "My title"),
    "> [!info] Title\n> Body": ("note", "Title"),
    "> [!danger]-\n>\n> Body": ("caution", "Danger"),
    "> [!fail|wide] Title\n> Body": ("caution", "Title"),
    "::: note\nBody\n:::": ("note", "Note"),
    "::: warning Mind this\nBody\n:::": ("warning", "Mind this"),
    "::: {.callout-note}\nBody\n:::": ("note", "Note"),
    '::: {.callout-tip title="Try it"}\nBody\n:::': ("tip", "Try it"),
    '::: {.callout-important collapse="true"}\n## Why\nBody\n:::': ("important", "Why"),
    ":::{hint}\nBody\n:::": ("tip", "Hint"),
    ":::caution[Hot]\nBody\n:::": ("caution", "Hot"),
}


@pytest.mark.parametrize("article", CALLOUTS)
def test_a_callout(article):
    body, (style, title) = page(article), CALLOUTS[article]
    assert f'class="callout {style}"' in body.html and visible_text(body.html) == f"{title} Body"
    assert body.html.startswith("<details") == ("]-" in article or "collapse" in article)
    assert not body.parts["contents"]


def test_images():
    html = page(
        "![the *best* `run`](https://example.org/a.png){width=50%} ![2*3][r] ![4*5][r]\n\n[r]: https://example.org/b.png"
    ).html
    assert re.findall(r'alt="(.*?)"', html) == ["the best run", "2*3", "4*5"]
    assert 'style="width: 50%"' in html and visible_text(html) == ""


def test_obsidians_width_is_not_a_description():
    html = page("![a plot|300](https://example.org/a.png) ![P(a|b)](https://example.org/b.png)").html
    assert re.findall(r'alt="(.*?)"', html) == ["a plot", "P(a|b)"] and html.count('width="300"') == 1


def test_kramdowns_inline_math_leaves_no_dollars():
    assert (
        visible_text(page("\\$$a+b$$ is the sum, and ``r f(x)`` is code").html)
        == "a+b is the sum, and r f(x) is code"
    )


@pytest.mark.parametrize(
    ("escaped", "meant"),
    [(r"$\\{1,2\\}$", r"$\{1,2\}$"), (r"$$\mathbf{x}\_t + a\_{ij}$$", r"$$\mathbf{x}_t + a_{ij}$$")],
)
def test_escapes_for_another_markdown_are_undone_in_math(escaped, meant):
    assert page(escaped).html == page(meant).html


def test_an_underscore_in_a_name_stays():
    assert visible_text(page(r"$\text{top\_k} + a\_b$").html) == "top_k+a_b"


def test_quartos_columns():
    quartos = page(':::: {.columns}\n::: {.column width="50%"}\na\n:::\n::::')
    assert quartos.html == page("::: columns\n::: column\na\n:::\n:::").html


def test_a_lone_star_within_emphasis():
    html = page("**a * b** ![**c * d**](https://example.org/a.png)").html
    assert "<strong>a * b</strong>" in html and 'alt="c * d"' in html


def test_a_reference_within_brackets():
    html = page("Shown before [[1]], [see [1] and [2]].\n\n[1]: https://example.org/p").html
    assert visible_text(html) == "Shown before [1], [see 1 and [2]]."
    assert html.count('<a href="https://example.org/p">1</a>') == 2


def test_a_definition_above_an_underlined_heading():
    html = page("[a]: https://example.org\nHeading\n---\nSee [a].").html
    assert (
        html.split()
        == '<h2 id="heading">Heading</h2> <p>See <a href="https://example.org">a</a>.</p>'.split()
    )


def test_highlights_and_pandocs_headings():
    html = page("## One {#a .unnumbered}\n## Two {-}\n==key== and ==two *words*==.").html
    assert '<h2 id="a">One</h2>' in html and '<h2 id="two">Two</h2>' in html
    assert "<mark>key</mark> and <mark>two <em>words</em></mark>." in html


@pytest.mark.parametrize(
    "typed",
    ["a == b == c, x==y and z==w", "x[[1]] and [[1, 2], [3]]", "[a-z]{3} and {a: 1}", "5 % 3, or 50%%", ":smile: (a)= b", "ask @ada", "10^[3]", "[Photo by @ada]",
     "2^2^2 and 10 ^1234", "~5 to ~10", "match ^[a-z ]+ or ^[abc]"],
)  # fmt: skip
def test_text_that_only_looks_foreign(typed):
    assert visible_text(page(typed).html) == typed


def test_all_of_it_can_be_shown_as_code():
    typed = "{% raw %} {: .x} [[a]] %%b%% \\cite{c}"
    assert visible_text(page(f"`{typed}`\n\n```{{r}}\n{typed}\n```").html) == f"{typed} {typed}"


FAULTS = {
    "a\n{% include x.html %}": "2: '{% include x.html %}' is a Liquid tag; write out what it gives",
    "{% highlight python %}": "1: '{% highlight python %}' is a Liquid tag; put the code between lines of ```",
    "[a]({% post_url b %})": "1: '{% post_url b %}' is a Liquid tag; write [text](other.md)",
    "![a]({{ site.baseurl }}/a.png)": "1: this is Jekyll's way to an address; write the path alone",
    '{{< figure src="a" >}}': "1: '{{< figure src=\"a\" >}}' is a shortcode; write ![what it shows](picture.png)",
    "a\n{: .center}": "2: '{: .center}' is kramdown's syntax; write ![…](…){width=50%}",
    "* TOC\n{:toc}": "2: '{:toc}' is kramdown's syntax; remove it",
    "[a]{.smallcaps}": "1: '{.smallcaps}' is a list of attributes that cannot stand here",
    "```{math}\n:label: e\na=b\n```": "2: ':label: e' is an option of MyST or Quarto; write $$…$$ {#id}",
    "```{note}\na\n```": "1: ```{note} is a directive of MyST or Quarto; write '::: note'",
    "```{r, echo=FALSE}\nkey <- 1\n```": "1: this code was meant to be run and hidden",
    ":::{note}\n:class: tip\n:::": "2: ':class:' is a MyST option",
    '{emphasize-lines="8"}\n```\n```': "1: '{emphasize-lines=\"8\"}' is a list of attributes of MyST's",
    "Term\n: meaning": "2: ': meaning' is a definition or a caption of Pandoc's; write a list, or <dl>",
    "{eq}`e`": "1: '{eq}`e`' is a MyST role; write [](#id)",
    "{cite}`k`": "1: '{cite}`k`' is a MyST role; write [@key]",
    "(lbl)=\n## H": "1: '(lbl)=' is a MyST target; write {#id} after the heading",
    "a\n\n% private": "3: '% private' is a comment of MyST's or LaTeX's; write a comment as <!-- … -->",
    "a\nSee [[Other note]]": "2: '[[Other note]]' is a wiki link; write [text](other.md)",
    "![[plot.png]]": "1: '![[plot.png]]' is Obsidian's embed; write ![what it shows](picture.png)",
    "a%%private remark%%": "1: '%%private remark%%' is Obsidian's comment; write a comment as <!-- … -->",
    "a\n\n%%\nprivate\n\nremark\n%%": "3: '%%' is Obsidian's comment",
    "!!! note\n    a": "1: '!!! note' is a call-out of MkDocs; write '::: note'",
    "a^[a short note]": "1: '^[a short note]' is Pandoc's inline note; write [^name]",
    "a ^[a short note]": "1: '^[a short note]' is Pandoc's inline note",
    "said so.^[Ibid.]": "1: '^[Ibid.]' is Pandoc's inline note",
    "the 19^th^ run": "1: '^th^' is Pandoc's superscript",
    "CO~2~ levels": "1: '~2~' is Pandoc's subscript",
    "A paragraph. ^40291f": "1: '^40291f' is Obsidian's mark of a block",
    "+---+---+\n| a | b |": "1: '+---+---+' is the edge of a grid table",
    "![Paths](a.png){#fig-a}": "1: this is a figure of Quarto's; write a ```figure block",
    "#. one": "1: '#.' is a list of Pandoc's",
    "| a |\n|---|\n|===": "3: '|===' is the edge of a table of kramdown's",
    "*[LM]: Language model": "1: '*[LM]:' is an abbreviation",
    "a\n[//]: # (private)": "2: '[//]: #' is a comment that would be shown; write a comment as <!-- … -->",
    "<% tp.date.now() %>": "1: '<% tp.date.now() %>' is a template's command",
    "See @exr-sum.": "1: '@exr-sum' is Quarto's reference to an exercise",
    "It is `r mean(x)`.": "1: '`r mean(x)`' is code that Quarto or R Markdown would run",
    "It is `{python} x`.": "1: '`{python} x`' is code that Quarto or R Markdown would run",
    "```mermaid\ngraph TD\n```": "1: ```mermaid is not drawn here; save the diagram as an SVG",
    "> {{ page.excerpt }}": "1: unknown value 'page'; if this is Liquid, write out what it gives",
    "![](https://example.org/a.mp4)": "1: 'https://example.org/a.mp4' is not a picture that browsers show; write <video",
    "![](https://youtu.be/a)": "1: 'https://youtu.be/a' is not a picture that browsers show; write <iframe",
    "\\cite{a}": "1: '\\cite{a}' is LaTeX; write [@key]",
    "> [!NOET]\n> a": "1: unknown call-out '[!NOET]'; did you mean 'note'?",
    '[x]{claim="1 > 2"}': '1: write a claim as [words]{check="expression"}',
    '[x]{assert="1 > 2"}': '1: write a claim as [words]{check="expression"}',
    "[x]{1 > 2}": '1: write a claim as [words]{check="expression"}',
}


@pytest.mark.parametrize("article", FAULTS)
def test_the_message(article):
    assert problems(article).startswith(FAULTS[article])
