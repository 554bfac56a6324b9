"""Places in a turn that the solver may fill with legal moves, or leave empty."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

from hive_model.core.board import members
from hive_model.core.ir import Op
from hive_model.core.rules import Move
from hive_solver.engines.refinement.grammar import Grammar
from hive_solver.engines.refinement.phases import Phase, Steady
from hive_solver.sat import numbers, sites
from hive_solver.sat.circuit import FALSE, TRUE, Lit
from hive_solver.sat.lowering import Evaluation, Holds, Lowering, SymbolicMove, SymbolicState, Value
from hive_solver.sat.numbers import Number
from hive_solver.sat.sites import Sites


class Slot(NamedTuple):
    """Its choices are tied to their legality, so a model holds no illegal move."""

    moves: list[SymbolicMove]
    filled: Lit
    after: SymbolicState

    def read(self, holds: Holds) -> Iterator[Move]:
        for move in self.moves:
            if not move.params:
                yield from [Move(move.kind, ())] if holds(move.made) else []
                continue
            first, *others = (param.read(holds) for param in move.params.values())
            for site in members(first):
                yield Move(move.kind, (site, *(other.bit_length() - 1 for other in others)))


def one_move(
    lowering: Lowering,
    grammar: Grammar,
    state: SymbolicState,
    kinds: Sequence[int],
    allowed: Lit,
    last: bool = False,
) -> Slot:
    """At most one move. A `last` slot's state means nothing unless it is filled, and so folds further."""
    circuit = lowering.circuit
    moves = [move for kind in kinds if (move := _choose(lowering, state, kind)).made != FALSE]
    filled = circuit.any(move.made for move in moves)
    alone = circuit.all(-circuit.both(a.made, b.made) for a, b in combinations(moves, 2))
    circuit.tie(
        [lit for move in moves for lit in _inputs(move)],
        circuit.both(alone, circuit.implies(filled, allowed)),
    )
    changes: dict[int, Value] = {}
    loud: set[int] = set()  # Changed by the first move of a last slot even if another is made.
    for move in moves:
        evaluate, effects = Evaluation(lowering, state, move.params), lowering.rules.kinds[move.kind].effects
        for variable in sorted(effects.keys() | loud):
            old = state.values[variable]
            new = evaluate(effects[variable]) if variable in effects else old
            if last and move is moves[0]:
                changes[variable] = new
                if len(moves) > 1 and variable not in grammar.quiet(move.kind):
                    loud.add(variable)
            elif variable not in changes and variable in grammar.quiet(move.kind):
                changes[variable] = new
            else:
                changes[variable] = lowering.ite(move.made, new, changes.get(variable, old))
    return Slot(moves, filled, state.updated(changes))


def keep_rising(lowering: Lowering, earlier: Slot, later: Slot) -> None:
    """Tie the later slot's first site to be no lower than the earlier one's."""
    circuit = lowering.circuit
    low, high = (next(iter(slot.moves[0].params.values())) for slot in (earlier, later))
    order = list(members(low.maybe | high.maybe))
    passed = accumulate((low[site] for site in order), circuit.either)
    circuit.tie(high.open.values(), circuit.all(map(circuit.implies, (high[s] for s in order), passed)))


def room(lowering: Lowering, state: SymbolicState, steady: Steady) -> Iterator[Lit]:
    """Yield a necessary condition for the first move of a run, then for the second, and so on."""
    circuit, enough = lowering.circuit, TRUE
    supply = lowering.sites(steady.supply, state) if steady.supply else None
    made = 0
    while True:
        enough = circuit.all([enough, *(lowering.truth(condition, state) for condition in steady.conditions)])
        if supply is not None:
            made += 1
            yield circuit.both(enough, numbers.at_least(circuit, sites.size(circuit, supply), made))
        else:
            yield enough
        state = lowering.assign(
            steady.settings, state.updated(_shifted(lowering, state, steady, numbers.constant(1)))
        )


def whole_run(lowering: Lowering, state: SymbolicState, kind: int, steady: Steady) -> Slot:
    """Any number of moves of a fused phase: a cardinality constraint in place of a pigeonhole."""
    circuit, effects = lowering.circuit, lowering.rules.kinds[kind].effects
    assert steady.supply is not None
    supply = lowering.sites(steady.supply, state)
    needs: list[Lit] = []
    for need in room(lowering, state, Steady(steady.shifts, steady.settings, steady.conditions)):
        if need == FALSE or len(needs) == supply.maybe.bit_count():
            break
        needs.append(need)
    if not needs:
        return Slot([], FALSE, state)
    chosen = sites.fresh(circuit, supply.maybe)
    count = sites.size(circuit, chosen)
    met = [
        circuit.implies(numbers.at_least(circuit, count, n), need)
        for n, need in enumerate([*needs, FALSE], 1)
    ]
    circuit.tie(chosen.open.values(), circuit.all([sites.subset(circuit, chosen, supply), *met]))
    count = chosen.size = numbers.narrowed(circuit, count, 0, len(needs))
    filled = numbers.at_least(circuit, count, 1)
    changes = _shifted(lowering, state, steady, count)
    for variable in effects.keys() - changes.keys():
        old = state.values[variable]
        if variable in steady.settings:
            changes[variable] = lowering.ite(filled, lowering.evaluate(effects[variable], state), old)
        else:
            assert isinstance(old, Sites)
            mark = sites.union if effects[variable].op is Op.UNION else sites.difference
            changes[variable] = mark(circuit, old, chosen)
    move = SymbolicMove(kind, filled, {lowering.rules.kinds[kind].params[0]: chosen})
    return Slot([move], filled, state.updated(changes))


def outline(lowering: Lowering, state: SymbolicState, phase: Phase, needs: Sequence[Lit]) -> Slot:
    """Over-approximate a run of moves with `strides`: any change, on as many sites as it has moves."""
    circuit, steady, effects = lowering.circuit, phase.steady, lowering.rules.kinds[phase.kinds[0]].effects
    assert steady is not None and phase.strides is not None
    count, touched = (
        numbers.fresh(circuit, 0, len(needs)),
        sites.fresh(circuit, lowering.rules.board.everywhere),
    )
    filled = count.step(1)
    circuit.tie(count.steps, circuit.all(map(circuit.implies, count.steps, needs)))
    circuit.tie(touched.open.values(), numbers.at_most(circuit, sites.size(circuit, touched), count))
    changes = _shifted(lowering, state, steady, count)
    for variable in sorted(effects.keys() - changes.keys()):
        old = state.values[variable]
        if variable in steady.settings:
            changes[variable] = lowering.ite(filled, lowering.evaluate(effects[variable], state), old)
        elif isinstance(old, Sites):
            changes[variable] = Sites(
                0, [(s, circuit.ite(t, circuit.fresh(), old[s])) for s, t in touched.open.items()]
            )
        else:
            assert isinstance(old, Number)
            least, most = phase.strides[variable]
            gain = numbers.fresh(circuit, min(least, 0) * len(needs), max(most, 0) * len(needs))
            changes[variable] = numbers.add(circuit, old, gain)
    return Slot([SymbolicMove(phase.kinds[0], filled, {})], filled, state.updated(changes))


def _shifted(lowering: Lowering, state: SymbolicState, steady: Steady, times: Number) -> dict[int, Value]:
    changes: dict[int, Value] = {}
    for variable, shift in steady.shifts.items():
        old = state.values[variable]
        assert isinstance(old, Number)
        changes[variable] = numbers.add(lowering.circuit, old, numbers.scale(times, shift))
    return changes


def _choose(lowering: Lowering, state: SymbolicState, index: int) -> SymbolicMove:
    """A legal move of the kind, or none, in which case its parameters hold no site."""
    circuit, kind = lowering.circuit, lowering.rules.kinds[index]
    if not kind.params:
        playable = lowering.truth(kind.playable, state)
        made = FALSE if playable == FALSE else circuit.fresh()
        circuit.tie([made], circuit.implies(made, playable))
        return SymbolicMove(index, made, {})
    params: dict[str, Sites] = {}
    facts = []
    for name, expr in zip(kind.params, kind.domains, strict=True):
        domain = lowering.sites(expr, state, params)
        if not domain.maybe:
            return SymbolicMove(index, FALSE, {})
        params[name] = sites.fresh(circuit, domain.maybe, single=True)
        facts.append(sites.subset(circuit, params[name], domain))
    made, *others = (sites.inhabited(circuit, param) for param in params.values())
    move = SymbolicMove(index, made, params)
    circuit.tie(_inputs(move), circuit.all([*facts, *(circuit.same(made, other) for other in others)]))
    return move


def _inputs(move: SymbolicMove) -> list[Lit]:
    return [lit for param in move.params.values() for lit in param.open.values()] or [move.made]
