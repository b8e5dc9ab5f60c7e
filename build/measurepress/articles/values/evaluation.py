"""Works out the value of Jinja's syntax tree."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from jinja2 import nodes

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.arithmetic import calculate
from measurepress.articles.values.comparisons import OVERLAP, fails_by_overlap, identity, types_in
from measurepress.articles.values.filters import Sandbox
from measurepress.articles.values.formats import formatted
from measurepress.articles.values.limits import bounded, finite, require_short
from measurepress.articles.values.lists import TESTS
from measurepress.articles.values.picking import Indexes
from measurepress.articles.values.rounding import EXACT, decimal_of
from measurepress.articles.values.rows import look_up
from measurepress.articles.values.runs import Moments
from measurepress.articles.values.statistics import Comparison
from measurepress.articles.values.wording import Worded, as_data, briefly, in_full, kind_of, phrase
from measurepress.measuring.imports.columns import Columns

TEST_NAMES = {"lteq": "le", "gteq": "ge", "notin": "in"}  # where a comparison's own name is another
SANDBOX = Sandbox()
_context = cache(lambda: SANDBOX.from_string("").new_context())


class Shared:
    """What the evaluations in one scope share, whatever the state of the controls."""

    def __init__(self, options: Callable[[str], Sequence[Any]], varies: Callable[[str], bool]) -> None:
        self.options = options  # of the control with that name, if there is one
        self.varies = varies  # whether a name follows a control
        self.indexes = Indexes()
        # Each is kept with its node, so that no other node can take that id.
        self.fixed: dict[int, tuple[nodes.Node, bool]] = {}
        self.values: dict[int, Any] = {}

    def is_fixed(self, node: nodes.Node) -> bool:
        if id(node) not in self.fixed:
            self.fixed[id(node)] = node, not any(self.varies(name.name) for name in node.find_all(nodes.Name))
        return self.fixed[id(node)][1]


class Evaluation(NamedTuple):
    resolve: Callable[[str], Any]
    shared: Shared
    compared: list[str] | None = None  # for a claim, collects the values on each side of its comparisons
    keeps: bool = True  # the results of filters that follow no control
    tested: set[Moments] | None = None  # collects those of each statistical comparison

    def of(self, node: nodes.Node | None) -> Any:
        match node:
            case nodes.Name():
                return self.resolve(node.name)
            case nodes.Getattr():
                return look_up(self.of(node.node), node.attr, spell(node.node))
            case nodes.Const():
                return finite(node.value)
            case nodes.Getitem():
                return look_up(self.of(node.node), self.of(node.arg), spell(node.node))
            case nodes.Filter() if self.keeps and self.shared.is_fixed(node):
                return self._kept(node)
            case nodes.Filter():
                return self._filtered(node)
            case nodes.Test():
                return self._test(node)
            case nodes.And():
                return self._condition(node.left) and self._condition(node.right)
            case nodes.Or():
                return self._condition(node.left) or self._condition(node.right)
            case nodes.BinExpr():
                return _combine(node.operator, self.of(node.left), self.of(node.right))
            case nodes.Not():
                return not self._condition(node.node)
            case nodes.UnaryExpr():
                return calculate(node.operator, 0, self.of(node.node))
            case nodes.Compare():
                return self._compare(node)
            case nodes.CondExpr():
                chosen = node.expr1 if self._condition(node.test) else node.expr2
                return self.of(chosen) if chosen else ""
            case nodes.Concat():
                return _joined([(self.of(part), spell(part)) for part in node.nodes])
            case nodes.List() | nodes.Tuple():
                return bounded([self._item(item) for item in node.items])
            case nodes.Dict():
                return bounded({_key(self.of(pair.key)): self._item(pair.value) for pair in node.items})
            case nodes.Slice():
                return slice(self.of(node.start), self.of(node.stop), self.of(node.step))
            case None:
                return None
        raise Mistake("an expression cannot call a function; use a filter, as in 'rows | length'")

    def _item(self, node: nodes.Node) -> Any:
        """In a list or a row that is typed out, a figure keeps all its digits."""
        value = self.of(node)
        figure = node.node if isinstance(node, nodes.Neg) else node
        is_figure = isinstance(figure, nodes.Const) and isinstance(value, float)
        return Worded(value, in_full(decimal_of(value).normalize(EXACT))) if is_figure else value

    def _filtered(self, node: nodes.Filter) -> Any:
        value = self.of(node.node)
        if node.name in ("where", "one"):
            value = self.shared.indexes.of(value)
        arguments = [self.of(argument) for argument in node.args]
        result = SANDBOX.call_filter(node.name, value, arguments, self._keywords(node), _context())
        if self.tested is not None:
            results = result if node.name == "map" else [result]
            self.tested.update(each.moments for each in results if isinstance(each, Comparison))
        return result

    def _kept(self, node: nodes.Filter) -> Any:
        """In `sweep | unnest("curve") | where(step=step)`, `unnest` runs once and not in each state."""
        if id(node) not in self.shared.values:
            self.shared.values[id(node)] = self._replace(keeps=False).of(node)
        return self.shared.values[id(node)]

    def _keywords(self, node: nodes.Filter | nodes.Test) -> dict[str, Any]:
        return {str(keyword.key): self.of(keyword.value) for keyword in node.kwargs}

    def _condition(self, node: nodes.Node) -> Any:
        """In a claim, what was never measured is not false, and the text "no" is not true."""
        value = self.of(node)
        if self.compared is not None and (value is None or isinstance(value, str)):
            advice = "ask with 'is none'" if value is None else "compare it with something"
            raise Mistake(f"{spell(node)} is {kind_of(value)}, not true or false; {advice}")
        return value

    def _test(self, node: nodes.Test) -> bool:
        sides = list(map(self._side, [node.node, *node.args]))
        holds = TESTS[node.name](*sides, **self._keywords(node))
        if self.compared is not None and fails_by_overlap(node.name, sides):
            self.compared.append(OVERLAP)
        return holds

    def _compare(self, node: nodes.Compare) -> bool:
        left_node, left = node.expr, self._side(node.expr)
        for step in node.ops:
            right, test = self._side(step.expr), TEST_NAMES.get(step.op, step.op)
            if test in ("eq", "ne") and (self._may_differ(left_node) or self._may_differ(step.expr)):
                holds = (identity(left) == identity(right)) == (test == "eq")
            elif test == "in" and isinstance(right, list) and self._may_differ(left_node):
                holds = identity(left) in map(identity, right)
            else:
                holds = TESTS[test](left, right)
            if holds == (step.op == "notin"):
                return False
            left_node, left = step.expr, right
        return True

    def _may_differ(self, node: nodes.Node) -> bool:
        """In type, from the other side: the word `none`, and a control with options such as [auto, 1, 2]."""
        if isinstance(node, nodes.Name):
            return len(types_in(self.shared.options(node.name))) > 1
        return isinstance(node, nodes.Const) and node.value is None

    def _side(self, node: nodes.Node) -> Any:
        """Notes its value, and those of its terms, to explain a false claim."""
        if self.compared is None or isinstance(node, nodes.Const):
            return self.of(node)
        place = len(self.compared)
        if isinstance(node, nodes.BinExpr) and not isinstance(node, nodes.And | nodes.Or):
            value = _combine(node.operator, self._side(node.left), self._side(node.right))
        else:
            value = self.of(node)
        self.compared.insert(place, f"{spell(node)} is {briefly(value)}")
        return value


def _combine(symbol: str, left: Any, right: Any) -> Any:
    if symbol == "%" and isinstance(left, str):
        return formatted(left, *(right if isinstance(right, list) else [right]))
    if symbol == "+" and isinstance(left, str) and isinstance(right, str):
        return _joined([(left, ""), (right, "")])
    if symbol == "+" and isinstance(left, list | Columns) and isinstance(right, list | Columns):
        require_short(len(left) + len(right))
        return bounded([*left, *right])
    return calculate(symbol, left, right)


def _joined(parts: list[tuple[Any, str]]) -> str:
    """Each value comes with its name for a message."""
    require_short(sum(len(as_data(*part)) for part in parts))
    return phrase(lambda write: "".join(write(*part) for part in parts))


def _key(value: Any) -> str:
    """As a measurement's keys are stored, and as they are looked up."""
    return str(value) if isinstance(value, int | float) else as_data(value, "a key")


def spell(node: nodes.Node | None) -> str:
    """Roughly what the editor typed for part of an expression."""
    match node:
        case nodes.Name():
            return node.name
        case nodes.Const():
            return repr(node.value)
        case nodes.Getattr():
            return f"{spell(node.node)}.{node.attr}"
        case nodes.Getitem():
            return f"{spell(node.node)}[{spell(node.arg)}]"
        case nodes.Filter():
            given = [*map(spell, node.args), *(f"{each.key}={spell(each.value)}" for each in node.kwargs)]
            return f"{spell(node.node)} | {node.name}" + (f"({', '.join(given)})" if given else "")
        case nodes.BinExpr():
            return f"({spell(node.left)} {node.operator} {spell(node.right)})"
        case nodes.Neg():
            return f"-{spell(node.node)}"
    return "…"
