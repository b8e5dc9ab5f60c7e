"""Math, which can hold values and refer to numbered equations."""

import re
from html import escape
from urllib.parse import quote

from measurepress.articles.anchors import Numbered, anchor_of_label
from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.value import is_underlined
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.nodes import Heading, Math
from measurepress.articles.tex.equations import Typesetter
from measurepress.articles.tex.formula import Formula
from measurepress.articles.tex.holes import Reference
from measurepress.articles.values.wording import show
from measurepress.patterns import regex
from measurepress.problems import suggest

TIGHT_VALUE = regex(
    r"\{\{(?P<expression>(?P<name>[^\W\d]\w*)(?P<rest>\.[^\W\d][^{}\\]*|\s*\|[^{}\\]*| ?))\}\}"
)
ONLY_A_REFERENCE = regex(r"\s*\\(?:eq)?ref\{[^{}]*\}\s*")


class Equations:
    """A page's formulas, all set before any is shown, so that one can refer to a number further down."""

    def __init__(self) -> None:
        self.formulas: dict[Math, Formula] = {}
        self.typesetter: Typesetter | None = None  # holds the macros, which serve labels too


def set_all(nodes: list[Math], top: Context) -> None:
    page, equations = top.page, top.page.own(Equations)
    typesetter = equations.typesetter = equations.typesetter or Typesetter(node.tex for node in nodes)
    for node in nodes:
        with page.mistakes.at(node.line):
            formula = typesetter.set(node.tex, node.display, node.line, node.label)
            for label in formula.labels:
                page.anchors.claim(node, label.anchor)
                if label.anchor in page.anchors.numbered:
                    raise Mistake(f"the label '{label.name}' is given twice; rename one", label.line)
                words = page.say("Equation {number}", number=label.number)
                page.anchors.numbered[label.anchor] = Numbered(label.number, words)
            equations.formulas[node] = formula


def render(node: Math, context: Context) -> Fragment:
    _refuse_tight_values(node, context)
    formula, scope = context.page.own(Equations).formulas.get(node), context.scope
    if not formula:
        return Fragment("")  # its mistake has been reported
    if ONLY_A_REFERENCE.fullmatch(node.tex) and formula.references:
        return Fragment(_refer(formula.references[0], context, linked=not context.in_link))
    sources = formula.expressions
    needs = scope.needs_within(["{{" + source + "}}" for source in sources])
    texts = context.in_each_state(
        needs, lambda state: {source: show(scope.evaluate(source, state), source) for source in sources}
    )
    in_link = context.in_link or bool(needs.results)  # that link takes the focus
    marked = {
        source for source in sources if is_underlined(source, scope.needs(source)) and not context.in_link
    }
    variants = {
        setting: formula.html(
            values, lambda reference: _refer(reference, context, not in_link), not in_link, marked
        )
        for setting, values in texts.items()
    }
    html = context.slot(needs, variants)
    if not sources:
        return Fragment(html)
    joined = {setting: ", ".join(values.values()) for setting, values in texts.items()}
    return Fragment(context.sourced(html, needs), context.shown(node, ", ".join(sources), needs, joined))


def _refer(reference: Reference, context: Context, linked: bool) -> str:
    anchor, anchors = anchor_of_label(reference.label), context.page.anchors
    if isinstance(anchors.owner(anchor), Heading):
        raise Mistake(f"a heading has no number; write [](#{anchor}) for its words", reference.line)
    if anchor in anchors.taken and anchor not in anchors.numbered and context.page.mistakes.found:
        return ""  # its formula could not be set
    if anchor not in anchors.numbered:
        advice = suggest(anchor, anchors.numbered) or rf"; put \label{{{reference.label}}} in a formula"
        raise Mistake(f"unknown label '{reference.label}'{advice}", reference.line)
    number = escape(anchors.numbered[anchor].number)
    words = f"({number})" if reference.in_brackets else number
    return f'<a href="#{quote(anchor, ":")}">{words}</a>' if linked else words


def _refuse_tight_values(node: Math, context: Context) -> None:
    """In TeX, {{x}} is x. So a value needs its space, and would otherwise be set as a row of letters."""
    for found in TIGHT_VALUE.finditer(node.tex) if "{{" in node.tex else ():
        is_known = context.scope.knows(found["name"])
        is_argument = re.search(r"[_^}]$|\\[A-Za-z]+$", node.tex[max(0, found.start() - 20) : found.start()])
        # A control called n must not forbid x^{{n}}, which editors that export TeX write.
        is_plain_tex = is_argument and len(found["expression"].strip()) == 1
        if (is_known and not is_plain_tex) or (found["rest"].startswith(".") and not is_argument):
            line = node.line + node.tex.count("\n", 0, found.start())
            spaced = "{{ " + found["expression"].strip() + " }}"
            raise Mistake(f"in math, a value needs a space after {{{{; write {spaced}", line)


FORMULA = Block("formula", render, prepare=set_all)
