"""Math as people write it for KaTeX, MathJax, GitHub, Jekyll and Quarto."""

import re

import pytest

from measurepress.articles.anchors import without_tags
from structure import page, problems
from workspace import visible_text

MATH = re.compile(r"(?s)<math.*?</math>")


def formulas(article):
    """Each as it reads, with a semicolon between its lines."""
    return [without_tags(found) for found in MATH.findall(page(article).html)]


def layout(article):
    """The text, with [d] for each formula on its own lines and [i] for each within a line."""
    html = page(article).html
    return visible_text(MATH.sub(lambda found: "[d]" if 'display="block"' in found[0] else "[i]", html))


READINGS = {
    "a = 1 \\\\\n2b = 4": "a = 1; 2b = 4",
    r"a &= 1 \\[4pt] 2b &= 4 \\": "a = 1; 2b = 4",
    r"a \\\\ [b]": "a; [b]",
    r"\boxed{1 \\ 2}": "1; 2",
    r"\text{1 \\ 2}": "1; 2",
    r"1, \dotsc, n": "1, ..., n",
    r"\mbox{if} \mathds{1}": "if𝟙",
    r"\verb|a_b| \rule{2em}{0.4pt}": "a_b",
    "a &lt; b": "a < b",
    r"\widetilde{h}": "h̃",
    r"\sum_{\substack{i \\ j}}": "∑_(i;j)",
    r"\mathop{\arg\max}\limits_{x}": "arg maxₓ",
    r"\operatorname*{\mathbb{E}}_x": "𝔼ₓ",
    r"f = 1 \text{ if $x^2$ is odd}": "f = 1 if x² is odd",
    r'\text{d_model ^ "q" & \textbf{b $y$} \textcolor{red}{r}}': 'd_model ^ "q" & b y r',
    r"\begin{matrix} a & b \cr c & d \end{matrix}": "a b; c d",
    r"\left(\begin{smallmatrix} 1 \\ 2 \end{smallmatrix}\right)": "(1; 2)",
    r"\begin{pmatrix*}[r] 1 \\ 2 \end{pmatrix*}": "(1; 2)",
    r"\begin{array}{@{}*{2}{c}@{}} a & b \end{array}": "a b",
    r"\begin{aligned}[t] a &= b \end{aligned}": "a = b",
    "\\begin{aligned}\na &= b \\\\\n\nc &= d\n\n\\end{aligned}": "a = b; c = d",
    r"\begin{equation}\begin{split} a &= b \\ &= c \end{split}\end{equation}": "a = b; = c (1)",
    r"\begin{alignat}{2} a &= b & c &= d \end{alignat}": "a = b c = d (1)",
    r"\begin{eqnarray} a &=& b \\ c &=& d \nonumber \end{eqnarray}": "a = b (1); c = d",
    r"\begin{multline} a \\ = b \end{multline}": "a; = b (1)",
    r"\small \begin{align*} a &= b \\ \end{align*}. \tag{A}": "a = b. (A)",
    r"\begin{aligned} a \tag{1} \\ b \tag*{$\ast$} \end{aligned}": "a (1); b ∗",
    r"a = b \tag{1}": "a = b (1)",
    "a + % b \\nope\n c": "a+c",
}


@pytest.mark.parametrize("tex", READINGS)
def test_a_formula_reads_as_its_writer_meant(tex):
    assert formulas(f"$$\n{tex}\n$$") == [READINGS[tex]]


def test_limits_and_colours():
    html = page(r"$\mathop{E}\limits_x \color{#f00} a \textcolor{darkgreen}{b}$").html
    assert "<munder>" in html and "color:#FF0000" in html and "color:#006400" in html


LAYOUTS = {
    r"The rate is \(a_i * b_i\) and \[ x^2 \] here.": "The rate is [i] and [d] here.",
    r"Take \\( x_{t} \\) and \\[ \mathbf{y}_{t} \\]": "Take [i] and [d]",
    "So\n\\begin{align*}\na &= b \\\\\n- c &= d\n\\end{align*}\nholds": "So [d] holds",
    "So \\begin{equation}\na\n- b\n\\end{equation}\n## $$x$$": "So [d] [i]",
    "\\[\na\n- b\n\n= c\n\\]": "[d]",
    "Given\n$$x$$ is known, and $$y$$.": "Given [i] is known, and [i].",
    "It is\n$$x$$\nor\n\n$$y$$.\n\n<center>$$z$$</center>": "It is [d] or [d] [d]",
    r"$ \alpha $, $ x $ and $f = \text{ if $x$ }$": "[i], [i] and [i]",
    r"\[1\] \[1, 2\] \[CLS\] \[PAD\_TOKEN\] a\[i\] \[see this\] \(see above\) \(2019\)": "[1] [1, 2] [CLS] [PAD_TOKEN] a[i] [see this] (see above) (2019)",
    r"\(loss\), \(Loss\), \(dx dy\) and \(log scale\)": "[i], [i], [i] and (log scale)",
    "$2 dx dy$, $4 ac - b$, $3 sin x$ and $2 xyz + 1$": "[i], [i], [i] and [i]",
    "From $5 to 10$.\n\nAt $5 in US$.\n\nAt $5 for each US$": "From $5 to 10$. At $5 in US$. At $5 for each US$",
    r"US$ 5 or US$ 10, $5 for \LaTeX, and $x$": r"US$ 5 or US$ 10, $5 for \LaTeX, and [i]",
    "$$\na\n$$ (eq-one)\n\nSee [](#eq-one)": "[d] See Equation 1",
    "$$\\newcommand{\\a}{b}$$\n\n\\def\\c#1{{#1}}\nText": "Text",
}


@pytest.mark.parametrize("article", LAYOUTS)
def test_what_is_math_and_where_it_stands(article):
    assert layout(article) == LAYOUTS[article]


def test_doubled_backslashes_hold_within_the_formula():
    assert formulas(r"\\[ x\_1 = \\{a\\} \\\\ \text{b\_c} \\]") == ["x₁ = {a}; b_c"]


def test_equations_are_numbered_through_the_article():
    article = r"""
See \eqref{last}, Eq.~\ref{eq:two}, $\eqref{own}$, [](#eq-one) and @eq-one.

$$a=b$$ {#eq-one}

$$ plain $$

\begin{align} c &= d \label{eq:two} \\ e &= f \notag \\ g &= h \tag{A}\label{own} \end{align}

$$\begin{equation} i \stackrel{\eqref{eq:two}}{=} j \label{last}\end{equation}$$

## Last
"""
    html = page(article).html
    assert visible_text(html).startswith("See (3), Eq. 2, (A), Equation 1 and Equation 1.")
    assert formulas(article) == ["a = b (1)", "plain", "c = d (2); e = f; g = h (A)", "i = ⁽²⁾j (3)"]
    numbers = dict(re.findall(r'id="([^"]+)"><mtext>(.*?)</mtext>', html))
    assert numbers == {"eq-one": "(1)", "eq:two": "(2)", "own": "(A)", "last": "(3)"}
    assert set(re.findall(r'href="#(.*?)"', html)) == set(numbers) and 'id="last-1"' in html


def test_macros_hold_for_the_article_and_for_no_other():
    article = r"""
$\early$

$$\newcommand{\R}{\mathbb{Q}} \newcommand{\norm}[2][2]{\|#2\|_{#1}} \DeclareMathOperator{\tr}{tr}
\def\early{z} \let\old\phi \renewcommand{\phi}{\old^2} \newcommand{\be}{\begin{equation}}$$

$\R \norm{x} \norm[1]{y}$ $\tr A$ $\phi$ $\renewcommand{\R}{r} \R$ $\R$

$$\be x \end{equation}$$
"""
    assert formulas(article) == ["z", "ℚ‖x‖₂‖y‖₁", "tr A", "ϕ²", "r", "r", "x (1)"]
    assert problems(r"$\early$").startswith(r'1: bad math: Unknown command "\early"')


def test_math_in_titles_and_in_the_contents(editor):
    headings = (
        "## Scaling by $\\sqrt{d_k}$\n## Error $x^2$ and $\\frac{1}{2}$\n## Cost $10^3$\n## $2\\frac{a+b}{c}$"
    )
    html = editor.html(f"---\ntitle: The $\\beta$ `rule` at $10^3$, for $3 to $9\n---\n{headings}")
    assert "<title>The β rule at 10³, for $3 to $9</title>" in html and "<h1>The <math>" in html
    contents = visible_text(re.search(r'(?s)<nav class="contents".*?</nav>', html)[0])
    assert contents == "Contents Scaling by √dₖ Error x² and 1/2 Cost 10³ 2((a+b)/c)"


def test_a_value_in_math_keeps_its_meaning():
    article = r"${{ 3.5e-9 }}^2$ ${ {{ -3 }} }^2$ $1/{{ 2e-9 }}$ $x {{ -3 }}$ ${{ 41.5 }}^2 = {{ -3 }}$ $\mathbf{{{ 12 }}}$"
    expected = ["(3.5 × 10⁻⁹)²", "(-3)²", "1/(2 × 10⁻⁹)", "x(-3)", "41.5² = -3", "𝟏𝟐"]
    assert [text.replace("−", "-") for text in formulas(article)] == expected


SIDE_BY_SIDE = {
    "2 A": "2(41.5)",
    "A 2": "(41.5)2",
    "A {{ 3 }}": "(41.5)(3)",
    "A 10^3": "(41.5)10³",
    r"\mathbf{2} \textcolor{red}{ A }": "𝟐(41.5)",
    r"2\,A": "2 (41.5)",
    r"\text{2A}": "2(41.5)",
    r"\frac{2 A}{3} + \sqrt{ A 2}": "(2(41.5))/3+√((41.5)2)",
    "A {{ -3 }}": "(41.5)(−3)",
    r"x_i {{ -3 }} + \frac{a}{b} {{ -3 }}": "xᵢ(−3)+(a/b)(−3)",
    r"|x| {{ -3 }} + |{{ -3 }}|": "|x|(−3)+|−3|",
    r"A \frac{1}{2}": "(41.5)(1/2)",
    # These are apart already.
    r"\frac{2}{ A } + 2^{ {{ 3 }} } + A x + 2 \cdot A": "2/41.5+2³+41.5x+2⋅41.5",
    r"2 \quad A, \text{top_A} = {{ -3 }}": "2 41.5, top_41.5 = −3",
    r"\begin{matrix} 2 & A \\ A & {{ -3 }} \end{matrix}": "2 41.5; 41.5 −3",
}


@pytest.mark.parametrize("tex", SIDE_BY_SIDE)
def test_a_value_never_merges_with_its_neighbour(tex):
    assert formulas(f"$${tex.replace('A', '{{ 41.5 }}')}$$") == [SIDE_BY_SIDE[tex]]


def test_nor_does_it_in_prose():
    advice = "put a space or a sign between them, or join them on purpose, as in {{ a ~ b }}"
    assert problems("a\n2{{ 41.5 }}") == f"2: 2 and 41.5 would read as one number, 241.5; {advice}"
    assert problems("{{ 4 }}{{ 1.5 }}") == f"1: 4 and 1.5 would read as one number, 41.5; {advice}"
    assert problems("{{ 4 }}0").startswith("1: 4 and 0 would")
    unseen = ["**2**A", "2<!-- -->A", "<b>2</b>A", "[2](#a)A", "2[A]{check='true'}", "&#50;A", "*{{ 2 }}*A"]
    for joined in (*unseen, "<svg><text>At 2A</text></svg>", "---\ntitle: 2A\n---", "| a |\n|-|\n| 2**A** |"):
        assert "2 and 41.5 would read as one" in problems(joined.replace("A", "{{ 41.5 }}"))
    assert not problems("2<sup>{{ 4 }}</sup>, `2`{{ 4 }}, 2<br>{{ 4 }}, $x = {{ 4 }}.$")
    for joined in ("$0.{{ 5 }}$", "${{ 4 }}.5$", "${{ 4 }}.{{ 5 }}$"):
        assert "would become a part of a longer number" in problems(joined)
    assert layout("{{ 4 }}{{ 'ms' }}, 2{{ 'nd' }}, {{ 3 }}.{{ 11 }}, {{ 4 ~ 0 }}") == "4ms, 2nd, 3.11, 40"


def test_subequations_share_a_number():
    article = r"""
$$a$$ {#first}

\begin{subequations}\label{all}
\begin{align}
b &= 1 \label{one} \\
c &= 2 \nonumber \\
d &= 3
\end{align}

\begin{equation} e \label{last} \end{equation}
\end{subequations}

$$f$$ {#next}

See \eqref{all}, \eqref{one}, [](#last) and [](#next).
"""
    assert formulas(article) == ["a (1)", "b = 1 (2a); c = 2; d = 3 (2b)", "e (2c)", "f (3)"]
    assert layout(article).endswith("See (2), (2a), Equation 2c and Equation 3.")
    assert 'id="all"' in page(article).html


FAULTS = {
    "a\n\nSee \\eqref{nope}.\n\n$$a \\label{nop}$$": "3: unknown label 'nope'; did you mean 'nop'?",
    "$$\na\n\\ref{b}\n$$": "3: unknown label 'b'; put \\label{b} in a formula",
    "$$a \\label{x}$$\n\n$$b$$ {#x}": "3: the id 'x' is already used on line 1; rename one",
    "$p = {{m.v}}$": "1: in math, a value needs a space after {{; write {{ m.v }}",
    "```let\ngain: 2\n```\n$$\nx^{{gain | round}}\n$$": "5: in math, a value needs a space after {{; write {{ gain | round }}",
    "$\\def\\x{\\x\\x} \\x$": "1: bad math: \\x is defined by way of itself, or is too long; simplify it",
    "$$\n\\def\\x{\\nope}\n\n\\x\n$$": '4: bad math: Unknown command "\\nope"; check its spelling, or define it with \\newcommand',
    "$\\text{a \\alpha}$": "1: bad math: \\alpha is math, but stands in text; put it between $ signs",
    "a\n\n\\begin{align}\nx\n\nb": "3: bad math: \\begin{align} is never closed; end it with \\end{align}",
    "\\begin{subequations}\n\\begin{align} a \\end{align}\nwhere\n\\end{subequations}": "3: bad math: subequations holds only environments such as align; move other text and math out of it",
    "$R&D$": "1: bad math: this & aligns nothing; write \\& for the character",
    "a \\(\\alpha b": "1: this \\( is never closed; end it with \\)",
    "$$\nx\n\nSome prose that follows it.\n\n$$y$$": "1: this $$ is never closed; end it with $$, or write \\$ for a dollar sign",
    "$" + "{" * 50 + "x" + "}" * 50 + "$": "1: this is nested over the limit of 40 levels; flatten it",
}


@pytest.mark.parametrize("article", FAULTS)
def test_the_message(article):
    assert problems(article) == FAULTS[article]
