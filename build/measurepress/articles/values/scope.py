"""The names that an expression can use, and what each depends on."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.syntax.fields import Field
from measurepress.articles.syntax.spans import VALUE
from measurepress.articles.values.evaluation import Evaluation, Shared
from measurepress.articles.values.expressions import parse_expression
from measurepress.articles.values.options import Options, followed, require_options
from measurepress.articles.values.runs import Moments
from measurepress.articles.values.wording import as_data, as_typed, phrase
from measurepress.articles.variables import Variables
from measurepress.measuring.results import Result
from measurepress.patterns import regex
from measurepress.problems import suggest

State = tuple[int, ...]  # the chosen option of each control
MAX_CHAIN = 40
OTHER_SPELLINGS = {
    "null": "; write none",
    "nil": "; write none",
    "yes": "; write true",
    "no": "; write false",
    **dict.fromkeys(("page", "site", "post", "include"), "; if this is Liquid, write out what it gives"),
}
FIGURE = regex(r"-?[0-9]{1,15}\.[0-9]+")


class Control(NamedTuple):
    name: str
    kind: str
    label: str
    options: list[Any]
    words: list[str]
    start: int


class Needs(NamedTuple):
    controls: frozenset[int] = frozenset()
    results: frozenset[str] = frozenset()
    lets: tuple[tuple[str, str], ...] = ()  # name and expression, each after those that it uses
    has_typed_cells: bool = False  # a table in it holds numbers that the writer typed

    def plus(self, *others: "Needs") -> "Needs":
        controls, results, lets, typed = zip(self, *others, strict=True)
        ordered = tuple(dict.fromkeys(chain(*lets)))
        return Needs(frozenset(chain(*controls)), frozenset(chain(*results)), ordered, any(typed))


class Scope:
    def __init__(
        self,
        results: Mapping[str, Result],
        lets: dict[str, Field],
        outer: "Scope | None" = None,
        variables: Variables | None = None,
    ) -> None:
        self.results, self.lets, self.outer = results, lets, outer
        self.variables: Variables = outer.variables if outer else variables or Variables()
        self.controls: list[Control] = list(outer.controls) if outer else []  # the page's come first
        self.pins: dict[int, int] = outer.pins if outer else {}  # controls that are fixed at one option
        self.unreadable: set[str] = set(outer.unreadable) if outer else set()  # controls with a mistake
        self.used: set[str] = outer.used if outer else set()  # the results that the article has read
        self.tested: dict[str, set[Moments]] = outer.tested if outer else {}  # by the expression
        self._sources = {name: unwrapped(field.code()) for name, field in lets.items()}
        self._needs: dict[str, Needs] = {}
        self._values: dict[tuple[str, State], Any] = {}
        self._meanings: dict[str, Any] = {}
        self._chain: list[str] = []
        self._shared = Shared(self._options, self._varies)

    def pinned(self, pins: dict[int, int]) -> "Scope":
        """The same names, but with these controls fixed, so that nothing depends on them."""
        scope = copy.copy(self)
        scope.pins, scope.outer = self.pins | pins, self.outer and self.outer.pinned(pins)
        scope._needs = {name: each for name, each in self._needs.items() if each.controls.isdisjoint(pins)}
        scope._values = {key: value for key, value in self._values.items() if key[0] in scope._needs}
        scope._shared = Shared(scope._options, scope._varies)
        return scope

    def needs(self, source: str) -> Needs:
        expression = parse_expression(source)
        own = Needs(has_typed_cells=expression.has_typed_cells)
        needs = own.plus(*map(self.needs_of_name, expression.names))
        for comparison in expression.comparisons:
            require_options(comparison, self._meaning)
        return needs

    def knows(self, name: str) -> bool:
        return (
            self.is_let(name) or bool(self._options(name)) or name in self.results or name in self.variables
        )

    def is_let(self, name: str) -> bool:
        return name in self.lets or bool(self.outer and self.outer.is_let(name))

    def needs_of_name(self, name: str, nearby: Sequence[str] = ()) -> Needs:
        names = [control.name for control in self.controls]
        if name in names:
            return Needs(controls=frozenset([names.index(name)]).difference(self.pins))
        if name in self.unreadable:
            raise Mistake
        if name in self.lets:
            if name not in self._needs:
                with self._defining(name):
                    source = self._sources[name]
                    self._needs[name] = self.needs(source).plus(Needs(lets=((name, source),)))
            return self._needs[name]
        known = [*nearby, *names, *self.lets]
        if self.outer:
            return self.outer.needs_of_name(name, known)
        if name in self.variables:
            self.used.add(self.variables.source)
            return Needs(results=frozenset([self.variables.source]))
        if name not in self.results:
            known += [*self.variables.defined, *self.results]
            advice = suggest(name, known) or "; measure/ has no measurement of that name"
            raise Mistake(f"unknown value '{name}'{OTHER_SPELLINGS.get(name, advice)}")
        self.used.add(name)
        return Needs(results=frozenset([name]))

    def evaluate(self, source: str, state: State = (), compared: list[str] | None = None) -> Any:
        tested = self.tested.setdefault(source, set())
        evaluation = Evaluation(
            lambda name: self._resolve(name, state), self._shared, compared, tested=tested
        )
        return parse_expression(source).evaluate(evaluation)

    def needs_within(self, structure: Any) -> Needs:
        """Of the `{{ }}` anywhere in a block's settings."""
        parts = []
        if isinstance(structure, str):
            parts = [self.needs(source.strip()) for source in VALUE.findall(structure)]
            if "{{" in VALUE.sub("", structure):
                raise Mistake("this {{ is never closed; end it with }}")
        elif isinstance(structure, dict | list):
            items = structure.values() if isinstance(structure, dict) else structure
            parts = [self.needs_within(item) for item in items]
        return Needs().plus(*(part for part in parts if part.results or part.controls))

    def fill(self, structure: Any, state: State = ()) -> Any:
        """A setting that is one `{{ }}` becomes that value; within longer text, it is written out."""
        if isinstance(structure, dict):
            return {key: self.fill(item, state) for key, item in structure.items()}
        if isinstance(structure, list):
            return [self.fill(item, state) for item in structure]
        if not isinstance(structure, str):
            return structure
        if whole := VALUE.fullmatch(structure):
            return self.evaluate(whole[1].strip(), state)
        values = {source: self.evaluate(source.strip(), state) for source in VALUE.findall(structure)}

        def pieces(write: Callable[..., str]) -> list[str]:
            parts = enumerate(VALUE.split(structure))
            return [write(values[part], part.strip()) if index % 2 else part for index, part in parts]

        return phrase(lambda write: "".join(pieces(write)), pieces(as_data))

    def describe(self, state: State, controls: Sequence[int]) -> str:
        return ", ".join(f"{self.controls[i].name} is {self.controls[i].words[state[i]]}" for i in controls)

    def _meaning(self, name: str) -> Any:
        if options := self._options(name):
            return Options(name, options)
        if name in self.lets:
            if name not in self._meanings:
                self._meanings[name] = followed(parse_expression(self._sources[name]).tree, self._meaning)
            return self._meanings[name]
        return self.outer._meaning(name) if self.outer else None

    def _options(self, name: str) -> list[Any]:
        return next((control.options for control in self.controls if control.name == name), [])

    def _varies(self, name: str) -> bool:
        """A notebook's variable depends on the line where it is named."""
        return name in self.variables or bool(self.needs_of_name(name).controls)

    def _resolve(self, name: str, state: State) -> Any:
        for index, control in enumerate(self.controls):
            if control.name == name:
                return control.options[self.pins[index] if index in self.pins else state[index]]
        needs = self.needs_of_name(name)
        if name in self.lets:
            key = name, tuple(state[index] for index in sorted(needs.controls))
            if key not in self._values:
                self._values[key] = self._value_of_let(name, state)
            if isinstance(value := self._values[key], Mistake):
                raise Mistake(value.message, value.line)
            return value
        if self.outer:
            return self.outer._resolve(name, state)
        if name in self.variables:
            return self.variables.value(name)
        if self.results[name].value is None:
            raise Mistake  # that it has not been measured is reported with the script
        return self.results[name].value

    def _value_of_let(self, name: str, state: State) -> Any:
        """Or its mistake, which is kept like a value, since it may have been slow to find."""
        try:
            with self._defining(name):
                source = self._sources[name]
                return as_typed(source) if FIGURE.fullmatch(source) else self.evaluate(source, state)
        except Mistake as mistake:
            return mistake

    @contextmanager
    def _defining(self, name: str) -> Iterator[None]:
        if name in self._chain:
            raise Mistake(f"'{name}' is defined by way of itself; give it a name of its own")
        if len(self._chain) > MAX_CHAIN:
            raise Mistake(f"names are defined through over {MAX_CHAIN} others; shorten the chain")
        self._chain.append(name)
        try:
            with on_line(self.lets[name].line), self.variables.at(self.lets[name].line):
                yield
        finally:
            self._chain.pop()


def unwrapped(source: str) -> str:
    """Where only an expression can stand, the braces are optional."""
    whole = VALUE.fullmatch(source)
    return whole[1].strip() if whole else source
