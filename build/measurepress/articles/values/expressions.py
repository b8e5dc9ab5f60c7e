"""Reads an expression with Jinja's parser. Nothing is compiled, so an article has no way to reach Python."""

import copy
from functools import lru_cache
from typing import Any

from jinja2 import TemplateError, nodes

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.evaluation import SANDBOX, Evaluation, Shared
from measurepress.articles.values.limits import TOO_LARGE
from measurepress.articles.values.options import comparisons_in
from measurepress.articles.values.precedence import PlainParser
from measurepress.articles.values.wording import is_figure
from measurepress.patterns import regex
from measurepress.problems import suggest

MAX_SOURCE = 2000
TOO_DEEP = "it is too deep or too large"
QUOTED = regex(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
GROUPED_NUMBER = regex(r"(?<![\w.])\d{1,3}(,\d{3})*,0\d\d(,\d{3})*")  # Jinja reads 1,000 as 1 and 0
PYTHON_NAMES = regex(r"^[\w.<>]*\(\)")


class Expression:
    def __init__(self, source: str) -> None:
        if len(source) > MAX_SOURCE:
            raise Mistake(
                f"this expression is over the limit of {MAX_SOURCE:,} characters; name its parts with let"
            )
        grouped = GROUPED_NUMBER.search(QUOTED.sub("", source))
        if grouped:
            raise Mistake(f"the comma splits {grouped[0]} apart; write {grouped[0].replace(',', '')}")
        self.source = source
        try:
            self.tree = PlainParser(source.replace("\u00a0", " ")).parse_whole()
            found = [self.tree, *self.tree.find_all((nodes.Name, nodes.Filter, nodes.Test, nodes.Compare))]
        except (TemplateError, RecursionError, ValueError, SyntaxError) as error:
            reason = error.message if isinstance(error, TemplateError) else TOO_DEEP
            advice = "; use straight quotes" if set(source) & set("“”‘’") else ""
            raise Mistake(f"cannot read the expression '{source[:80]}': {reason}{advice}") from None
        self.names = list(dict.fromkeys(node.name for node in found if isinstance(node, nodes.Name)))
        self.comparisons = list(comparisons_in(found))
        self.has_typed_cells = "{" in source and any(map(_is_typed_number, _cells_in(self.tree)))
        for node in found:
            if isinstance(node, nodes.Filter | nodes.Test):
                _check_call(node)

    def evaluate(self, evaluation: Evaluation) -> Any:
        try:
            return evaluation.of(self.tree)
        except ZeroDivisionError:
            raise Mistake(f"'{self.source}' divides by zero") from None
        except ArithmeticError:
            raise Mistake(TOO_LARGE) from None
        except RecursionError:
            raise Mistake(f"cannot work out '{self.source[:80]}': {TOO_DEEP}") from None
        except (TypeError, ValueError, LookupError, AttributeError, TemplateError) as error:
            reason = PYTHON_NAMES.sub("a filter or test", str(error).replace("'NoneType'", "null"))
            raise Mistake(f"cannot work out '{self.source}': {reason}") from None

    def applied_to(self, value: Any) -> Any:
        """For a format, whose one name stands for a cell."""
        alone = Shared(options=lambda name: (), varies=lambda name: True)
        return self.evaluate(Evaluation(lambda name: value, alone, keeps=False))

    def from_filter(self, name: str) -> "Expression | None":
        """This chain of filters without those before the first of that name, if it has one."""
        chain: list[nodes.Filter] = []
        start = self.tree
        while isinstance(start, nodes.Filter) and start.node:
            chain.insert(0, start)
            start = start.node
        names = [each.name for each in chain]
        if name not in names:
            return None
        shorter = copy.copy(self)
        shorter.tree = start
        for each in chain[names.index(name) :]:
            shorter.tree = nodes.Filter(shorter.tree, each.name, each.args, each.kwargs, None, None)
        return shorter


parse_expression = lru_cache(maxsize=4096)(Expression)


def parse_format(filters: str) -> Expression:
    """Filters such as `round(1) | signed`, for `Expression.applied_to`."""
    expression = None if "{{" in filters else parse_expression(f"cell | {filters}")
    if not expression or expression.names != ["cell"]:
        raise Mistake("a format is a filter with fixed arguments, such as round(1) or percent")
    return expression


def _cells_in(tree: nodes.Expr) -> list[nodes.Expr]:
    return [pair.value for pair in tree.find_all(nodes.Pair)]


def _is_typed_number(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Neg | nodes.List):
        return any(map(_is_typed_number, node.iter_child_nodes()))
    return isinstance(node, nodes.Const) and is_figure(node.value)


def _check_call(node: nodes.Filter | nodes.Test) -> None:
    kind, known = ("filter", SANDBOX.filters) if isinstance(node, nodes.Filter) else ("test", SANDBOX.tests)
    if node.name not in known:
        raise Mistake(f"unknown {kind} '{node.name}'{suggest(node.name, known)}")
    if node.dyn_args or node.dyn_kwargs:
        raise Mistake(f"'{node.name}' cannot take * or **; write its arguments out")
    names = [keyword.key for keyword in node.kwargs]
    for name in names:
        if names.count(name) > 1:
            raise Mistake(
                f"'{node.name}' is given {name} twice; for either of two values, write {name}=[a, b]"
            )
