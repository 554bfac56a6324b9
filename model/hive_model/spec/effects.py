"""Effects: statements that run in order, lowered to one new value for each variable."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.ir import Expr
from hive_model.spec.compiler import Compiler, Scope
from hive_model.spec.nodes import Node
from hive_model.spec.operators import combine
from hive_model.spec.syntax import Source
from hive_model.spec.values import Table, Value, as_condition, as_key, as_list, as_sort, choose, mismatch


def run_effects(node: Node, scope: Scope, variables: Mapping[str, Value]) -> Scope:
    """The scope after the statements. `variables` holds the state's own expressions, by name."""
    for block in node.items():
        source = Source(block, block.text())
        scope = _Effects(source, variables).run(source.statements(), scope)
    return scope


class _Effects:
    def __init__(self, source: Source, variables: Mapping[str, Value]) -> None:
        self._source, self._variables = source, variables
        parts = (part for tree in source.statements() for part in ast.walk(tree))
        self._read = {
            part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)
        }

    def run(self, statements: list[ast.stmt], scope: Scope) -> Scope:
        for statement in statements:
            compiler = Compiler(self._source, scope)
            try:
                scope.effort.spend(3)
                scope = self._run(statement, compiler)
            except InputError as error:
                raise compiler.placed(error, statement) from None
        return scope

    def _run(self, statement: ast.stmt, compiler: Compiler) -> Scope:
        scope = compiler.scope
        match statement:
            case ast.Assign([target], value):
                return self._assign(target, compiler.value(value), compiler)
            case ast.AugAssign(target, op, value):
                return self._assign(
                    target, combine(op, compiler.value(target), compiler.value(value)), compiler
                )
            case ast.If(test, then, otherwise):
                condition = as_condition(compiler.value(test))
                return self._merge(condition, self.run(then, scope), self.run(otherwise, scope))
            case ast.For(ast.Name(name), values, body, []):
                for item in as_list(compiler.value(values)):
                    scope = self.run(body, scope.binding({name: item}))
                outside = {key: value for key, value in scope.local.items() if key != name}
                return scope.with_only({**compiler.scope.local, **outside})
            case ast.Pass():
                return scope
        raise InputError(
            "this is not an effect", None, "write an assignment, an `if`, or a `for` over a list"
        )

    def _merge(self, condition: Expr, then: Scope, otherwise: Scope) -> Scope:
        def merged(a: Mapping[str, object], b: Mapping[str, object], name: str) -> Value:
            return choose(condition, a[name], b[name])  # type: ignore[arg-type]

        local = {
            name: merged(then.local, otherwise.local, name) for name in then.local if name in otherwise.local
        }
        state = {name: merged(then.shared, otherwise.shared, name) for name in self._variables}
        return then.sharing(state).with_only(local)

    def _assign(self, target: ast.expr, value: Value, compiler: Compiler) -> Scope:
        scope = compiler.scope
        match target:
            case ast.Name(name) if name in self._variables:
                return scope.sharing({name: _fitted(name, self._variables[name], value)})
            case ast.Name(name) if name not in scope.shared:
                if name not in self._read:
                    raise InputError(
                        f"{quoted(name)} is set and never used", None, nearest(name, self._variables)
                    )
                return scope.binding({name: value})
            case ast.Subscript(ast.Name(name), index) if isinstance(
                declared := self._variables.get(name), Table
            ):
                compiler.value(target)  # refuses an entry that is not there
                key, table = as_key(compiler.value(index)), scope.shared[name]
                assert isinstance(table, Table)
                return scope.sharing(
                    {name: Table({**table.entries, key: _fitted(name, declared.entries[key], value)})}
                )
        raise InputError("only a state variable or a new name can be set")


def _fitted(name: str, declared: Value, value: Value) -> Expr:
    if not isinstance(declared, Expr):
        raise mismatch("one variable", declared)
    expr = as_sort(value, declared.sort)
    if declared.single and not expr.single:
        raise InputError(
            f"{name} holds at most one site, and this may be several", None, "declare it as `sites`"
        )
    return expr
