"""The rules over symbolic states and moves, as a circuit that belongs to no solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from hive_model.core import limits
from hive_model.core.board import members
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rules import MOVER, Move, Rules, State, Update, Variable
from hive_solver.sat import numbers, routes, sites
from hive_solver.sat.circuit import FALSE, TRUE, Circuit, Lit, literal
from hive_solver.sat.numbers import Number
from hive_solver.sat.sites import Sites

Value = Lit | Number | Sites
Params = Mapping[str, Sites]
Holds = Callable[[Lit], bool]
"""A model: the truth value of a literal."""


class SymbolicState:
    """One value for each of the rules' variables."""

    def __init__(self, values: Iterable[Value]) -> None:
        self.values = tuple(values)
        self.known: dict[Expr, Value] = {}

    def updated(self, changes: Mapping[int, Value]) -> SymbolicState:
        return SymbolicState(changes.get(i, old) for i, old in enumerate(self.values)) if changes else self

    def literals(self) -> Iterator[Lit]:
        for value in self.values:
            yield from literals(value)

    def read(self, holds: Holds) -> State:
        return tuple(read(value, holds) for value in self.values)


class SymbolicMove(NamedTuple):
    """A move of one kind, which is made if `made` holds."""

    kind: int
    made: Lit
    params: Params

    def read(self, holds: Holds) -> Move:
        return Move(self.kind, tuple(param.read(holds).bit_length() - 1 for param in self.params.values()))


def literals(value: Value) -> Iterable[Lit]:
    if isinstance(value, int):
        return (value,)
    if isinstance(value, Sites):
        return value.open.values()
    return value.literals()


def read(value: Value, holds: Holds) -> int:
    return int(holds(value)) if isinstance(value, int) else value.read(holds)


def constant(sort: Sort, value: int) -> Value:
    if sort is Sort.BOOL:
        return literal(value)
    return Sites(value) if sort is Sort.SET else numbers.constant(value)


class Lowering:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.circuit = Circuit()

    def state(self, state: State) -> SymbolicState:
        return SymbolicState(map(constant, (variable.sort for variable in self.rules.variables), state))

    def any_state(self, counts: tuple[int, int] = (-limits.COUNTER, limits.COUNTER)) -> SymbolicState:
        """Every variable free within its type, whether or not that makes a position."""
        return SymbolicState(self._fresh(variable, counts) for variable in self.rules.variables)

    def any_position(self, largest_count: int = limits.COUNTER) -> tuple[SymbolicState, Lit]:
        """The state that a position file leads to, and the literal that the file is accepted."""
        written = SymbolicState(
            self._fresh(variable, (0, largest_count))
            if variable.stored or index == MOVER
            else constant(variable.sort, variable.default)
            for index, variable in enumerate(self.rules.variables)
        )
        completed = self.assign(self.rules.completion, written)
        valid = self.circuit.all(
            self.truth(rule.holds, completed) for rule in self.rules.position_requirements
        )
        return self.assign(self.rules.arrival, completed), valid

    def move(self, move: Move) -> SymbolicMove:
        names = self.rules.kinds[move.kind].params
        return SymbolicMove(
            move.kind, TRUE, {n: Sites(1 << s) for n, s in zip(names, move.sites, strict=True)}
        )

    def any_move(self, kind: int) -> SymbolicMove:
        """A move with free parameters, legal or not."""
        params = {name: self.any_site() for name in self.rules.kinds[kind].params}
        return SymbolicMove(kind, TRUE, params)

    def any_site(self) -> Sites:
        site = sites.fresh(self.circuit, self.rules.board.everywhere, single=True)
        self.circuit.tie(site.open.values(), sites.inhabited(self.circuit, site))
        return site

    def evaluate(self, expr: Expr, state: SymbolicState, params: Params | None = None) -> Value:
        value: Value = Evaluation(self, state, params or {})(expr)
        return value

    def truth(self, expr: Expr, state: SymbolicState, params: Params | None = None) -> Lit:
        lit: Lit = Evaluation(self, state, params or {})(expr)
        return lit

    def sites(self, expr: Expr, state: SymbolicState, params: Params | None = None) -> Sites:
        found: Sites = Evaluation(self, state, params or {})(expr)
        return found

    def number(self, expr: Expr, state: SymbolicState, params: Params | None = None) -> Number:
        number: Number = Evaluation(self, state, params or {})(expr)
        return number

    def assign(self, update: Update, state: SymbolicState, params: Params | None = None) -> SymbolicState:
        evaluate = Evaluation(self, state, params or {})
        return state.updated({index: evaluate(expr) for index, expr in update.items()})

    def to_move(self, state: SymbolicState, player: int) -> Lit:
        return self.same(state.values[MOVER], numbers.constant(player))

    def over(self, state: SymbolicState) -> Lit:
        return self.truth(self.rules.finished, state)

    def winner_is(self, state: SymbolicState, player: int) -> Lit:
        return self.truth(self.rules.won[player], state)

    def can_move(self, state: SymbolicState, player: int) -> Lit:
        """The player would have a move, were it their turn in an unfinished game."""
        playable = [kind.playable for kind in self.rules.kinds if kind.player == player]
        return self.circuit.any(self.truth(expr, state) for expr in sorted(playable, key=lambda e: e.depth))

    def requirements(self, state: SymbolicState, move: SymbolicMove) -> list[Lit]:
        evaluate = Evaluation(self, state, move.params)
        return [evaluate(rule.holds) for rule in self.rules.kinds[move.kind].requirements]

    def legal(self, state: SymbolicState, move: SymbolicMove) -> Lit:
        mover = self.to_move(state, self.rules.kinds[move.kind].player)
        if mover == FALSE:
            return FALSE
        return self.circuit.all([mover, -self.over(state), *self.requirements(state, move)])

    def play(self, state: SymbolicState, move: SymbolicMove) -> SymbolicState:
        """The state after a legal move."""
        kind = self.rules.kinds[move.kind]
        after = self.assign(kind.effects, state, move.params)
        if not kind.ends_turn:
            return after
        return self.merge(self.over(after), after, self.assign(self.rules.handover[kind.player], after))

    def any_step(self, state: SymbolicState) -> tuple[list[SymbolicMove], SymbolicState]:
        """A move of each kind, at most one of them made and that one legal; and the state after."""
        moves, after = [], state
        for kind, chosen in enumerate(self.circuit.at_most_one(len(self.rules.kinds))):
            move = self.any_move(kind)
            made = self.circuit.both(chosen, self.legal(state, move))
            if made != FALSE:
                moves.append(move._replace(made=made))
                after = self.merge(made, self.play(state, move), after)
        return moves, after

    def ite(self, condition: Lit, a: Any, b: Any) -> Value:
        if isinstance(a, int):
            return self.circuit.ite(condition, a, b)
        if isinstance(a, Sites):
            return sites.ite(self.circuit, condition, a, b)
        return numbers.ite(self.circuit, condition, a, b)

    def same(self, a: Any, b: Any) -> Lit:
        if isinstance(a, int):
            return self.circuit.same(a, b)
        if isinstance(a, Sites):
            return sites.equal(self.circuit, a, b)
        return numbers.equal(self.circuit, a, b)

    def merge(self, condition: Lit, a: SymbolicState, b: SymbolicState) -> SymbolicState:
        if abs(condition) == TRUE:
            return a if condition == TRUE else b
        return SymbolicState(
            x if x is y else self.ite(condition, x, y) for x, y in zip(a.values, b.values, strict=True)
        )

    def same_state(self, a: SymbolicState, b: SymbolicState) -> Lit:
        return self.circuit.all(
            self.same(x, y) for x, y in zip(a.values, b.values, strict=True) if x is not y
        )

    def _fresh(self, variable: Variable, counts: tuple[int, int]) -> Value:
        if variable.type == "flag":
            return self.circuit.fresh()
        if variable.type == "player":
            return numbers.fresh(self.circuit, 0, len(self.rules.players) - 1)
        if variable.type == "count":
            return numbers.fresh(self.circuit, *counts)
        return sites.fresh(self.circuit, self.rules.board.everywhere, single=variable.type == "site")


class Evaluation:
    """Expressions in one state under one binding. What cannot matter is left unevaluated."""

    def __init__(self, lowering: Lowering, state: SymbolicState, params: Params) -> None:
        self._lowering, self._circuit, self._state = lowering, lowering.circuit, state
        self.params = dict(params)
        self._bound: dict[Expr, Value] = {}

    def __call__(self, expr: Expr) -> Any:
        known = self._bound if expr.params else self._state.known
        value = known.get(expr)
        if value is None:
            value = known[expr] = self._compute(expr, expr.args)
            if expr.single and isinstance(value, Sites):
                value.single = True
        return value

    def _compute(self, expr: Expr, args: Sequence[Expr]) -> Value:
        circuit = self._circuit
        match expr.op:
            case Op.CONST:
                everywhere = self._lowering.rules.board.everywhere
                return constant(expr.sort, expr.value & everywhere if expr.sort is Sort.SET else expr.value)
            case Op.VAR:
                return self._state.values[int(expr.value)]
            case Op.PARAM:
                return self.params[expr.value]
            case Op.NOT:
                return -int(self(args[0]))
            case Op.AND:
                return circuit.all(map(self, args))
            case Op.OR:
                return circuit.any(map(self, args))
            case Op.ITE:
                condition = self(args[0])
                if abs(condition) == TRUE:
                    chosen: Value = self(args[1] if condition == TRUE else args[2])
                    return chosen
                return self._lowering.ite(condition, self(args[1]), self(args[2]))
            case Op.EQ:
                return numbers.equal(circuit, self(args[0]), self(args[1]))
            case Op.LE:
                return numbers.at_most(circuit, self(args[0]), self(args[1]))
            case Op.ADD:
                return numbers.total(circuit, [self(arg) for arg in args])
            case Op.SCALE:
                return numbers.scale(self(args[0]), expr.value)
            case Op.UNION:
                everything: Sites = reduce(partial(sites.union, circuit), map(self, args))
                return everything
            case Op.INTER:
                common: Sites = self(args[0])
                for arg in args[1:]:
                    common = sites.intersection(circuit, common, self(arg)) if common.maybe else common
                return common
            case Op.DIFF:
                whole: Sites = self(args[0])
                return sites.difference(circuit, whole, self(args[1])) if whole.maybe else whole
            case Op.ANY:
                return sites.inhabited(circuit, self(args[0]))
            case Op.COUNT:
                return sites.size(circuit, self(args[0]))
            case Op.REACH:
                return routes.reach(circuit, expr.value, self(args[0]), self(args[1]))
            case Op.FLOOD:
                return routes.flood(circuit, expr.value, self(args[0]), self(args[1]))
            case Op.GROUP:
                return routes.has_group(circuit, expr.value[0], self(args[0]), expr.value[1])
            case Op.GATHER:
                return self._gather(expr.value, self(args[0]), args[1])

    def _gather(self, name: str, domain: Sites, body: Expr) -> Sites:
        ways: dict[int, list[Lit]] = {}
        for site in members(domain.maybe):
            part = Evaluation(self._lowering, self._state, self.params | {name: Sites(1 << site)})(body)
            for member in members(part.maybe):
                ways.setdefault(member, []).append(self._circuit.both(domain[site], part[member]))
        return Sites(0, [(member, self._circuit.any(ways[member])) for member in sorted(ways)])
