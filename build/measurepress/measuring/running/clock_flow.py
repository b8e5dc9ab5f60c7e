"""Follows a reading of a clock through the user's code, to see whether it can reach the result.

This only decides whether a run is timed again without watching. A reading that ends in a call such as
`print(...)` or `logger.info(...)` is only logged. Where the trail is lost, it counts as returned.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from measurepress.patterns import regex

Role = Literal["start", "end", "compared", "stamp"]  # in `end - start`, in a comparison, or as it was read
Function = ast.FunctionDef | ast.AsyncFunctionDef
FILLING = {"append", "appendleft", "extend", "add", "update", "insert", "setdefault"}
LOGGING = regex(
    r"print|(?<![a-z])log(?!log)|debug|info|warn|error|echo|show|display|progress|postfix|desc|scalar|sleep"
)
SAVING = regex(r"write|save|dump|^to_")
RESULT, OUTPUT, FILE = ast.Pass(), ast.Pass(), ast.Pass()  # where a trail can end


class _Trail(NamedTuple):
    node: ast.AST  # an expression whose value holds the reading
    role: Role
    keys: frozenset[str]  # under which it lies there, as far as that is known


class Flow:
    """It knows variables and functions only by their names, so it finds too many ways rather than too few."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self._parent: dict[ast.AST, ast.AST] = {}
        self._uses: dict[str, list[ast.Name | ast.Attribute]] = defaultdict(list)
        self._functions: dict[str, list[Function]] = defaultdict(list)
        for node in (node for tree in trees for node in ast.walk(tree)):
            self._parent.update((child, node) for child in ast.iter_child_nodes(node))
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                self._uses[name_of(node)].append(node)
            elif isinstance(node, Function):
                self._functions[node.name].append(node)

    def roles(self, reading: ast.AST, output_counts: bool, files_count: bool = False) -> set[Role]:
        """The ways in which a reading gets published. What is printed or saved may count as published too."""
        ends: dict[ast.AST, bool] = {RESULT: True, OUTPUT: output_counts, FILE: files_count}
        waiting = [_Trail(reading, "stamp", frozenset())]
        seen = set(waiting)
        while waiting:
            node, role, keys = waiting.pop()
            parent = self._parent.get(node)
            if role == "stamp" and isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Sub):
                role = "end" if node is parent.left else "start"
            elif role == "stamp" and isinstance(parent, ast.Compare):
                role = "compared"
            if (kept := _keys_after(node, parent, keys)) is None:
                continue
            # Any call may rearrange a dict.
            trails = {
                _Trail(step, role, frozenset() if isinstance(step, ast.Call) else kept)
                for step in self._onward(node)
            }
            waiting += trails - seen
            seen |= trails
        return {trail.role for trail in seen if ends.get(trail.node)}

    def _onward(self, node: ast.AST) -> Iterator[ast.AST]:
        """The expressions that receive the value of this one."""
        match parent := self._parent.get(node):
            case None | ast.Assert() | ast.Raise():
                pass
            case ast.Expr():
                yield OUTPUT
            case ast.Call(func=callee) if node is not callee:
                yield from self._into_callee(parent, node)
            case ast.Tuple(elts=parts) if isinstance(node, ast.expr):
                yield from self._unpacked(parent, parts.index(node), len(parts))
            case ast.Assign(targets=targets):
                yield from (use for target in targets for use in self._uses_of(target))
            case ast.AugAssign() | ast.AnnAssign() | ast.For():
                yield from self._uses_of(parent.target)
            case ast.comprehension() if node is parent.iter:
                yield from self._uses_of(parent.target)
            case ast.NamedExpr():
                yield from (parent, *self._uses_of(parent.target))
            case ast.withitem(optional_vars=target):
                yield from self._uses_of(target) if target else ()
            case ast.Return() | ast.Yield() | ast.YieldFrom():
                yield from self._callers(self._scope(parent))
            case ast.FunctionDef():  # as its decorator
                yield from self._callers(parent)
            case ast.If():
                yield from self._decided_by(parent)
            case ast.expr() | ast.keyword() | ast.comprehension():
                yield parent
            case _:
                yield RESULT

    def _into_callee(self, call: ast.Call, argument: ast.AST) -> Iterator[ast.AST]:
        name, is_statement = name_of(call.func), isinstance(self._parent.get(call), ast.Expr)
        if name not in self._functions or not isinstance(call.func, ast.Name):  # or its `return` will tell
            yield call
        if name in FILLING and isinstance(call.func, ast.Attribute):
            yield from self._uses_of(call.func.value, is_filled=True)
        elif is_statement and name not in self._functions and not LOGGING.search(name.lower()):
            yield FILE if SAVING.search(name) else RESULT  # as `axes.plot(times)` or `queue.put(time)` do
        for function in self._functions.get(name, ()):
            spec = function.args
            names = [each.arg for each in (*spec.posonlyargs, *spec.args) if each.arg not in ("self", "cls")]
            given = argument.arg if isinstance(argument, ast.keyword) else None
            if argument in call.args and (place := call.args.index(argument)) < len(names):
                given = names[place]
            parameters = [each.arg for each in ast.walk(spec) if isinstance(each, ast.arg)]
            for parameter in [given] if given in parameters else parameters:
                yield from (use for use in self._uses[parameter or ""] if function in self._above(use))

    def _unpacked(self, holder: ast.AST, place: int, size: int, depth: int = 0) -> Iterator[ast.AST]:
        """After `loss, seconds = epoch()`, the loss is no time."""
        match parent := self._parent.get(holder):
            case ast.Assign(targets=[ast.Tuple(elts=parts)]) if len(parts) == size:
                yield from self._uses_of(parts[place])
            case ast.Return() if not depth:
                for use in self._callers(self._scope(parent)):
                    call = self._parent.get(use)
                    is_called = isinstance(call, ast.Call) and call.func is use
                    yield from self._unpacked(call, place, size, 1) if call and is_called else [use]
            case _:
                yield holder

    def _decided_by(self, branch: ast.If) -> Iterator[ast.AST]:
        """A clock that only decides when to log or to save changes nothing. One that ends a loop does."""
        for node in (node for statement in (*branch.body, *branch.orelse) for node in ast.walk(statement)):
            match node:
                case ast.Break() | ast.Continue() | ast.Return(value=ast.expr()):
                    yield RESULT
                case ast.Assign(value=value) | ast.AugAssign(value=value):
                    yield value
                case ast.Call(func=ast.Attribute(attr=name, value=holder)) if name in FILLING:
                    yield from self._uses_of(holder, is_filled=True)

    def _callers(self, function: ast.AST | None) -> Iterable[ast.AST]:
        is_ours = isinstance(function, Function) and function.name != "measure"
        return (is_ours and self._uses[getattr(function, "name", "")]) or [RESULT]

    def _uses_of(self, target: ast.AST, is_filled: bool = False) -> Iterator[ast.AST]:
        match target:
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                yield from (use for part in parts for use in self._uses_of(part))
            case ast.Subscript(value=holder) | ast.Starred(value=holder):
                yield from self._uses_of(holder, is_filled=True)
            case ast.Call(func=ast.Attribute(value=holder)):  # times.setdefault(key, []).append(...)
                yield from self._uses_of(holder, is_filled=True)
            case ast.Attribute(attr=name, value=holder):
                yield from (use for use in self._uses[name] if isinstance(use, ast.Attribute))
                yield from self._uses_of(holder) if name_of(holder) != "self" else ()
            case ast.Name(id=name):
                yield from self._uses_of_variable(name, target, is_filled)

    def _uses_of_variable(self, name: str, place: ast.AST, is_filled: bool) -> Iterator[ast.AST]:
        for function in (each for each in self._above(place) if isinstance(each, Function)):
            inside = list(ast.walk(function))
            if any(isinstance(node, ast.Global | ast.Nonlocal) and name in node.names for node in inside):
                break
            is_given = any(isinstance(node, ast.arg) and node.arg == name for node in inside)
            if is_given and is_filled:  # the caller has it too
                yield RESULT
            stored = (
                node for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            )
            if is_given or any(node.id == name for node in stored):
                yield from (use for use in self._uses[name] if isinstance(use, ast.Name) and use in inside)
                return
        yield from self._uses[name]

    def _scope(self, node: ast.AST) -> ast.AST | None:
        return next((each for each in self._above(node) if isinstance(each, Function)), None)

    def _above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parent:
            yield (node := self._parent[node])


def _keys_after(node: ast.AST, parent: ast.AST | None, keys: frozenset[str]) -> frozenset[str] | None:
    """None if the reading is left behind, as that of `{"time": now, "loss": loss}` is by `["loss"]`."""
    match parent:
        case ast.Dict(keys=names, values=values) if isinstance(node, ast.expr) and node in values:
            name = names[values.index(node)]
            return keys | {str(name.value)} if isinstance(name, ast.Constant) else frozenset()
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(), slice=ast.Constant(value=str(key)))]):
            return keys | {key}
        case ast.Subscript(slice=ast.Constant(value=str(key))) if keys:
            return frozenset() if key in keys else None
        case ast.Assign(targets=[ast.Name()]) | ast.For() | ast.comprehension() | ast.Return() | ast.List():
            return keys
        case ast.Subscript(slice=ast.Constant(value=int()) | ast.UnaryOp() | ast.Slice()):
            return keys
        case ast.Call(func=ast.Name() | ast.Attribute(value=ast.Name(), attr="append")):
            return keys
    return frozenset()


def name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
