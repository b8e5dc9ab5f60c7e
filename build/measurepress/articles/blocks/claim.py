"""`[words]{check="expression"}`: words that are published only while they are true."""

from collections.abc import Iterator
from html import escape

from jinja2 import nodes

from measurepress.articles.anchors import without_tags
from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.nodes import Claim
from measurepress.articles.values.comparisons import OVERLAP
from measurepress.articles.values.expressions import parse_expression
from measurepress.articles.values.runs import unevenness
from measurepress.articles.values.scope import Needs, Scope, State, unwrapped
from measurepress.articles.values.wording import kind_of
from measurepress.articles.words import Words

COMPARE = '(rows | compare("loss", by="method", a="ours", b="theirs", over="seed")).high < 0'


def render(node: Claim, context: Context) -> Fragment:
    html, source, scope = context.render(node.children), unwrapped(node.check), context.scope
    words, needs = without_tags(html), scope.needs(source)
    failures = context.in_each_state(needs, lambda state: _failure(source, scope, state))
    # A false claim is noted and not raised, so that a report of changes can still show it.
    with context.page.mistakes.at(node.line):
        if any(failures.values()):
            context.in_each_state(needs, lambda state: _require(words, _failure(source, scope, state)))
    verdicts = {
        setting: f"“{words}” is false: {failure}" if failure else f"“{words}” is true: {source}"
        for setting, failure in failures.items()
    }
    mark = "" if context.flat else _check_mark(source, needs, len(failures), context)
    return Fragment(f'<span class="claim">{html}</span>{mark}', context.shown(node, source, needs, verdicts))


def _failure(source: str, scope: Scope, state: State) -> str:
    """Why the check fails, with the values that it compared; nothing if it holds."""
    compared: list[str] = []
    holds = scope.evaluate(source, state, compared)
    if not isinstance(holds, bool):
        raise Mistake(
            f"the check '{source}' is {kind_of(holds)}, not true or false; compare it with something"
        )
    values = [each for each in dict.fromkeys(compared) if each != OVERLAP]
    grounds = (f", as {', '.join(values)}" if values else "") + (f"; {OVERLAP}" * (OVERLAP in compared))
    return "" if holds else f"{source} fails{grounds}"


def _require(words: str, failure: str) -> None:
    if failure:
        advice = f", or test whether the means differ, with {COMPARE}" * failure.endswith(OVERLAP)
        raise Mistake(f"the claim '{words}' is false: {failure}; fix the words{advice}")


def _check_mark(source: str, needs: Needs, states: int, context: Context) -> str:
    end_matter, results = context.page.end_matter, sorted(needs.results)
    end_matter.sources |= dict.fromkeys(results)
    number, say = len(end_matter.checks) + 1, context.page.say
    sources = [source, *dict(needs.lets).values()]
    tests = list(dict.fromkeys(_tests(sources, say)))
    tests += unevenness((each for one in sources for each in context.scope.tested.get(one, ())), say)
    check = {"number": number, "expression": source, "lets": needs.lets, "states": states, "sources": results}
    end_matter.checks.append(check | {"tests": tests})
    purpose, named = say("Check {number}: how this claim was checked", number=number), "; ".join(tests)
    label = f'data-number="{number}" aria-label="{escape(purpose)}"'
    label += f' title="{escape(named)}"' if tests else ""
    return "" if context.in_link else f'<a class="check-mark" href="#check:{number}" {label}>✓</a>'


def _tests(sources: list[str], say: Words) -> Iterator[str]:
    """The statistical tests in these expressions. One that a control can choose counts too."""
    for source in sources:
        tree = parse_expression(source).tree
        for node in (tree, *tree.find_all(nodes.Filter)):
            if not isinstance(node, nodes.Filter):
                continue
            mapped = node.args[0] if node.name == "map" and node.args else None
            name = getattr(mapped, "value", node.name)
            paired = next((each.value for each in node.kwargs if each.key == "paired"), nodes.Const(False))
            if name == "compare" and getattr(paired, "value", True):
                yield say("Paired t-test, two-sided")
            if name == "compare" and not getattr(paired, "value", False):
                yield say("Welch's t-test, two-sided")
            if name == "interval":
                yield say("Student's t interval of the mean")


CLAIM = Block("claim", render)
