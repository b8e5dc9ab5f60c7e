"""The syntax of other tools, which would be printed as it stands. Each is refused with what to write here."""

import re
from collections.abc import Mapping

from measurepress.articles.syntax.attribute_lists import ATTRIBUTE_LIST
from measurepress.articles.syntax.spans import Rule, Spans

COMMENT = "write a comment as <!-- … -->"
CITATION = "write [@key]"
LINK = "write [text](other.md)"
IMAGE = "write ![what it shows](picture.png)"
CALLOUT = "write '::: note' above the text and ':::' below"
CONTENTS = "remove it, for the contents are added by the theme"
FENCE = "put the code between lines of ```"
NOTE = "write [^name], and define it as '[^name]: text'"
REFERENCE = "write [](#id) for a numbered thing, or [text](#id)"
PIPE_TABLE = "write rows as | a | b |, with | --- | --- | below the first"
LINE_START = r"(?<![^\n])"
INLINE_NOTE = (  # and not a pattern such as ^[a-z]
    r"(?<=\S)\^\[[^\W\d][^\[\]\n]* [^\[\]]*"
    r"|\^\[[^\W\d]+,? [^\W\d][^\[\]]*"
    r"|(?<=[a-z]{2}[a-z.,])\^\[[^\W\d]{3,}\.?"
)


def by_word(**advice: str) -> dict[str, str]:
    return {word: text for words, text in advice.items() for word in words.split("_")}


ROLES = by_word(
    cite_citep_citet_footcite=CITATION,
    eq_eqref_ref_numref=REFERENCE,
    doc_download=LINK,
    math="write $…$",
    label_eqlabel="write {#id} after the heading or the formula",
)
TEMPLATE_TAGS = by_word(
    highlight_endhighlight=FENCE,
    comment_endcomment=COMMENT,
    raw_endraw="remove it, for code and math are never read as templates",
    link_post_ref_relref=LINK,
    cite=CITATION,
    figure_img_image=IMAGE,
    youtube_vimeo_video='write <iframe src="https://…"></iframe>',
    hint_callout=CALLOUT,
    toc=CONTENTS,
)
LATEX = by_word(
    cite_citep_citet_autocite_parencite_textcite=CITATION,
    textbf="write **bold**",
    emph_textit="write *emphasis*",
    texttt="write `code`",
    url_href="write [text](address)",
    footnote=NOTE,
    section_subsection_subsubsection_paragraph="write a heading as ## Title",
    includegraphics=IMAGE,
    label="put it inside the formula, or write {#id} after a heading",
    begin_end="write it in Markdown, such as '::: theorem'; only math environments such as align are read",
)
KRAMDOWN = by_word(toc=CONTENTS, comment=COMMENT)
OPTIONS = (
    "class|label|name|width|height|align|alt|tags|caption|linenos|nowrap|open|icon|color|maxdepth|hidden"
)
LONGEST_TERM = 50
WRITE_OUT = "write out what it gives"
AS_MARKDOWN = "write it as plain Markdown"
AS_HTML = 'write ![…](…){width=50%} for an image, or HTML such as <p class="…">'


def refusal(text: str, what: str, advice: str) -> str:
    return f"'{shortened(text)}' is {what}; {advice}, or put it in backticks to show it"


def shortened(text: str) -> str:
    line = text.strip().partition("\n")[0]
    return line if len(line) <= 40 else f"{line[:39]}…"


def _refused(
    start: str, pattern: str, what: str, advice: str, better: Mapping[str, str] | None = None
) -> Rule:
    """`better` has advice for those whose first word is known."""

    def refuse(spans: Spans, match: re.Match[str]) -> str:
        word = re.search("[a-z]+", match[0])
        return spans.refuse(
            refusal(match[0], what, better.get(word[0], advice) if better and word else advice)
        )

    return Rule(start, pattern, refuse)


def _definition(spans: Spans, match: re.Match[str]) -> str | None:
    """After a long line, this may be prose that was wrapped before its colon."""
    if match.start() > LONGEST_TERM:
        return None
    return spans.refuse(refusal(match[0], "a definition or a caption of Pandoc's", "write a list, or <dl>"))


def _inline_chunk(spans: Spans, match: re.Match[str]) -> str:
    advice = "measure it and write {{ name.value }}, or put it in double backticks to show it"
    return spans.refuse(f"'{shortened(match[0])}' is code that Quarto or R Markdown would run; {advice}")


RULES = [
    _refused(
        "{",
        rf"{LINE_START}(?=\{{[\w-]+=\S){ATTRIBUTE_LIST}(?![^\n])",
        "a list of attributes of MyST's",
        "remove it",
    ),
    _refused(
        "{%", r"\{%-?\s*\w(?!\s*%\})(?:[^%\n]|%(?!\}))*+(?:%\})?", "a Liquid tag", WRITE_OUT, TEMPLATE_TAGS
    ),
    _refused("{{", r"\{\{[<%][^\n}]*(?:\}\})?", "a shortcode", WRITE_OUT, TEMPLATE_TAGS),
    _refused(
        "{:",
        r"\{::?[ \t]*[.#/]?[A-Za-z][\w-]+(?=[\s=}/])[^{}\n]*\}|\{: ?[.#]\w[^{}\n]*\}",
        "kramdown's syntax",
        AS_HTML,
        KRAMDOWN,
    ),
    _refused(
        "{",
        r"\{[.#][A-Za-z][\w:.-]*(?:\s[^{}\n]*)?\}",
        "a list of attributes that cannot stand here",
        AS_HTML,
    ),
    _refused(
        "{", r"(?<=\) ){ *(?:width|height) ?=[^{}\n]*\}", "apart from its image", "remove the space before it"
    ),
    _refused("{", r"\{[a-z][\w:-]*\}`[^`\n]+`", "a MyST role", AS_MARKDOWN, ROLES),
    _refused(":", r"(?<!\w):[a-z]+:`[^`\n]+`", "a Sphinx role", AS_MARKDOWN, ROLES),
    _refused(":", rf"{LINE_START}:(?:{OPTIONS}):(?!\S)", "a MyST option", "remove it"),
    Rule(": ", rf"{LINE_START}: +\S[^\n]*", _definition),
    _refused("(", rf"{LINE_START}\([\w:.-]+\)=(?![^\n])", "a MyST target", "write {#id} after the heading"),
    _refused("+++", rf"{LINE_START}\+\+\+(?= \{{|\n|\Z)", "a MyST cell break", "remove it"),
    _refused("% ", r"\A% [^\n]*", "a comment of MyST's or LaTeX's", COMMENT),
    _refused("%%", r"%%(?:(?s:.{1,2000}?)%%|(?<!\d%%))", "Obsidian's comment", COMMENT),
    _refused("![[", r"!\[\[[^\[\]\n]+\]\](?![(\[])", "Obsidian's embed", IMAGE),
    _refused("!!! ", rf"{LINE_START}!!! [a-z]+\b", "a call-out of MkDocs", CALLOUT),
    _refused("???", rf"{LINE_START}\?\?\?\+? [a-z]+\b", "a call-out of MkDocs", CALLOUT),
    _refused('=== "', rf'{LINE_START}=== "[^\n]*"', "a tab of MkDocs", "write a heading, or <details>"),
    _refused("[", rf"(?i){LINE_START}\[(?:toc|\[_?toc_?\])\](?![^\n])", "a mark for the contents", CONTENTS),
    _refused("^[", rf"(?:{INLINE_NOTE})\](?![(\[])", "Pandoc's inline note", NOTE),
    _refused("^", r"(?<=\w)\^[\w+-]{1,8}\^(?![\w(^])", "Pandoc's superscript", "write <sup>…</sup>, or math"),
    _refused("~", r"(?<=[A-Za-z])~[^\W_]{1,8}~(?!~)", "Pandoc's subscript", "write <sub>…</sub>, or math"),
    _refused("^", r"(?<!\S)\^(?!\d+\b)[a-z\d-]{4,} *(?![^\n])", "Obsidian's mark of a block", "remove it"),
    _refused("+", rf"{LINE_START}(?:\+[-=:]{{3,}})+\+ *(?![^\n])", "the edge of a grid table", PIPE_TABLE),
    _refused("|===", rf"{LINE_START}\|=+", "the edge of a table of kramdown's", "remove it"),
    _refused("#. ", rf"{LINE_START}#\. ", "a list of Pandoc's", "write 1."),
    _refused("(@", rf"{LINE_START}\(@\) ", "a list of Pandoc's", "write 1."),
    _refused("*[", rf"{LINE_START}\*\[[^\]\n]+\]:", "an abbreviation", 'write <abbr title="…">'),
    _refused("[", rf"{LINE_START}\[(?://|comment)\]: *(?:#|<>)", "a comment that would be shown", COMMENT),
    _refused("<%", r"<%[^%\n]{1,200}%>", "a template's command", WRITE_OUT),
    _refused("@", r"(?<![\w/.])@exr-\w[\w-]*", "Quarto's reference to an exercise", "write [text](#id)"),
    Rule("`", r"`(?:\{(?:r|python|julia)\} [^`\n]+|r [A-Za-z][\w.]*(?:[($\[][^`\n]*)?)`", _inline_chunk),
    _refused("\\", rf"{LINE_START}\\(?:newpage|pagebreak|clearpage)\b", "LaTeX", "remove it"),
    _refused("\\@ref", r"\\@ref\([^()\n]*\)", "a reference of bookdown's", REFERENCE),
    _refused(
        "\\",
        r"\\[A-Za-z]{2,}\*?(?:\[[^\]\n]*\])?\{(?!\{)[^{}\n]*\}?",
        "LaTeX",
        "put math between $ signs",
        LATEX,
    ),
]
