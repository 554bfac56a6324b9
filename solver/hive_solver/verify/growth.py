"""Turns that end, and counters that stay in their machine words."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress

from hive_model.core import build, limits
from hive_model.core.build import and_, not_
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.core.rules import MOVER, UNDERWAY, Move, MoveKind, Rules, State, Update
from hive_solver.positions.playouts import playout, random_move
from hive_solver.runtime.budget import Budget
from hive_solver.verify.findings import Verdict
from hive_solver.verify.formulas import within
from hive_solver.verify.traces import Trace
from hive_solver.verify.verifier import Verifier


def turns_end(verifier: Verifier, budget: Budget) -> Verdict:
    rankings = []
    for player, name in enumerate(verifier.rules.players):
        kinds = [kind for kind in verifier.rules.kinds if kind.player == player and not kind.ends_turn]
        order = ranking(verifier, kinds, budget)
        if order is None:
            if trace := _loop(verifier, player, budget):
                return "refuted", f"{trace.describe()} comes back to an earlier point of its last turn", trace
            return "unknown", f"nothing was found that each move of {name}'s uses up", None
        rankings += [f"{name}: {', then '.join(order)}"] if order else []
    return "proved", f"by ranking ({'; '.join(rankings)})" if rankings else "every move ends the turn", None


def ranking(verifier: Verifier, kinds: list[MoveKind], budget: Budget) -> list[str] | None:
    """Quantities in lexicographic order, which every move of these kinds lowers and none takes below -1."""
    formulas, impossible = verifier.formulas, verifier.prover.counted_out
    # For each kind: its moves that leave every quantity so far as it was.
    level = {kind: and_(*(need.holds for need in kind.requirements)) for kind in kinds}
    level |= {kind: and_(level[kind], not_(formulas.finished)) for kind in kinds if kind.ends_turn}
    order, unused = list[str](), dict(_quantities(verifier.rules)) if kinds else {}
    while level:
        for name, quantity in unused.items():
            budget.check()
            later = {kind: formulas.after(kind, quantity) for kind in level}
            stays = {kind: build.equal(quantity, later[kind]) for kind in level}
            changed = [kind for kind in level if stays[kind] is not build.TRUE]
            positive = build.at_most(build.number(0), quantity)
            if changed and all(
                impossible(
                    and_(level[k], not_(stays[k]), not_(and_(positive, build.at_most(later[k], quantity))))
                )
                for k in changed
            ):
                order.append(name)
                level = {kind: and_(level[kind], stays[kind]) for kind in level}
                level = {k: moves for k, moves in level.items() if k not in changed or not impossible(moves)}
                del unused[name]
                break
        else:
            return None
    return order


def _quantities(rules: Rules) -> Iterator[tuple[str, Expr]]:
    named = [
        (v.name if v.player is None else f"{v.name}[{rules.players[v.player]}]", v)
        for v in rules.variables[2:]
    ]
    named.sort(key=lambda pair: pair[1].stored)
    sets = [(name, v) for name, v in named if v.sort is Sort.SET]
    zero, one = build.number(0), build.number(1)
    yield from ((name, v.expr) for name, v in named if v.type == "count")
    for name, v in reversed(sets):
        for mark, marks in sets:
            if v.stored and not marks.stored:
                yield f"count({name} - {mark})", build.count(build.diff(v.expr, marks.expr))
    for name, v in sets:
        yield f"count({name})", build.count(v.expr)
        yield f"count(sites - {name})", build.count(build.diff(build.sites(rules.board.everywhere), v.expr))
    for name, v in named:
        if v.type == "flag":
            yield from ((name, build.ite(v.expr, one, zero)), (f"not {name}", build.ite(v.expr, zero, one)))
        elif v.type == "count":
            yield f"the room above {name}", build.subtract(build.number(limits.WRITTEN_COUNT), v.expr)
    yield "not underway", build.ite(rules.variables[UNDERWAY].expr, zero, one)


def _loop(verifier: Verifier, player: int, budget: Budget) -> Trace | None:
    """A game in which a turn of the player's comes back to a state that it has passed."""
    interpreter, chance = verifier.game.interpreter, random.Random(0)

    def policy(state: State, moves: list[Move]) -> Move | None:
        inner = [m for m in moves if state[MOVER] == player and not verifier.rules.kinds[m.kind].ends_turn]
        return random_move(inner, chance) if inner else None

    for game in verifier.playouts.games:
        for index, (start, _) in enumerate(game):
            budget.check()
            line, seen = [move for _, move in game[:index] if move], {start}
            with suppress(InputError):  # a counter overflows
                for move, state in playout(interpreter, start, policy, limits.MOVES_IN_A_TURN):
                    line.append(move)
                    if state in seen:
                        return verifier.playouts.trace(line)
                    seen.add(state)
            if len(seen) > limits.MOVES_IN_A_TURN:
                return None
    return None


def counters_fit(verifier: Verifier, budget: Budget) -> Verdict:
    rules, formulas = verifier.rules, verifier.formulas
    if not formulas.counters:
        return "proved", "there are no counters", None
    loading = [_growth(rules, update) for update in (rules.completion, rules.arrival)]
    size = max(limits.WRITTEN_COUNT, *(abs(rules.start[counter.value]) for counter in formulas.counters))
    for factor, gain in loading:
        size = factor * size + gain
    fits = and_(*(within(counter, -size, size) for counter in formulas.counters))
    if size <= limits.COUNTER and all(_keeps(verifier, kind, fits) for kind in rules.kinds):
        return "proved", f"by induction from any position: none passes {size:,}", None
    factor, gain = map(max, zip(*(_growth(rules, kind.effects) for kind in rules.kinds), strict=True))
    more, extra = map(max, zip(*(_growth(rules, update) for update in rules.handover), strict=True))
    factor, gain = factor * more, gain * more + extra
    if verifier.playouts.games and (line := verifier.playouts.overflow):
        trace = verifier.playouts.trace(line[:-1])._replace(attempt=rules.notation(line[-1]))
        return "refuted", f"after {trace.describe()}, {trace.attempt} passes {limits.COUNTER:,}", trace
    moves = max(0, limits.COUNTER - size) // max(gain, 1) if factor == 1 else 0
    while factor > 1 and (size := factor * size + gain) <= limits.COUNTER:
        moves += 1
    return (
        "bounded",
        f"holds within {moves:,} moves of any position; past that, engines stop and never wrap",
        None,
    )


def _keeps(verifier: Verifier, kind: MoveKind, fact: Expr) -> bool:
    """The fact holds after the move's effects, and again when the turn has passed on."""
    formulas, sites = verifier.formulas, len(verifier.rules.board.names)
    escape = formulas.legal(
        kind, fact, not_(and_(formulas.assigning(kind.effects)(fact), formulas.after(kind, fact)))
    )
    sizes = (
        within(expr, 0, sites)
        for expr in walk([escape])
        if expr.op is Op.COUNT and expr.params <= escape.params
    )
    return verifier.prover.counted_out(and_(escape, *sizes))


def _growth(rules: Rules, update: Update) -> tuple[int, int]:
    """(a, b): if no counter's size is above M before the update, none is above a * M + b after it."""
    values = [expr for index, expr in update.items() if rules.variables[index].type == "count"]
    bounds: dict[Expr, tuple[int, int]] = {}
    for expr in walk(values):
        if expr.sort is Sort.INT:
            factors, gains = zip((0, 0), *(bounds[arg] for arg in expr.args if arg in bounds), strict=True)
            if expr.op is Op.VAR:
                bounds[expr] = (0, len(rules.players)) if expr.value == MOVER else (1, 0)
            elif expr.op in (Op.CONST, Op.COUNT):
                bounds[expr] = 0, abs(expr.value) if expr.op is Op.CONST else len(rules.board.names)
            elif expr.op is Op.ITE:
                bounds[expr] = max(factors), max(gains)
            else:
                scale = abs(expr.value) if expr.op is Op.SCALE else 1
                bounds[expr] = scale * sum(factors), scale * sum(gains)
    return max([1, *(bounds[expr][0] for expr in values)]), max([0, *(bounds[expr][1] for expr in values)])
