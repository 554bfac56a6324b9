"""Two readings of a game: proved the same, or told apart by a small position."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from hive_model import build
from hive_model.build import and_, not_, or_
from hive_model.errors import InputError
from hive_model.game import Game, Position
from hive_model.positions import write_position
from hive_model.puzzle import Puzzle
from hive_model.rewrite import substitute
from hive_model.rules import MOVER, UNDERWAY
from hive_solver.budget import Budget, LimitError
from hive_solver.symbolic.solver import SolverFaultError
from hive_solver.verify.formulas import Case, Formulas
from hive_solver.verify.judge import Court, Judge, shape
from hive_solver.verify.reach import RANDOM_GAMES, RANDOM_MOVES, random_move
from hive_solver.verify.traces import Trace

_FOLLOWED_MOVES = 40
_GAMES_WITHOUT_A_PROOF = 200


@dataclass(frozen=True)
class Difference:
    verdict: Literal["same", "different", "unknown"]
    detail: str
    """What differs, how sameness was proved, or why neither is known."""
    witness: Puzzle | None = None
    """After its moves the games differ. It belongs to the first game, unless only the second accepts it."""
    smallest: bool = False
    """No position of the first game with fewer filled sites differs in its winner, moves or their results."""

    def to_dict(self) -> dict[str, Any]:
        witness = self.witness.to_dict() if self.witness else None
        return {"verdict": self.verdict, "detail": self.detail, "witness": witness, "smallest": self.smallest}


def diff_games(first: Game, second: Game, *, timeout: float | None = 60) -> Difference:
    """The same means: one start, the same positions accepted, and from each the same play."""
    court = Court(timeout)
    try:
        return compare(first, second, court, court.budget(), smallest=True)
    except LimitError as error:
        return Difference("unknown", str(error))


def compare(first: Game, second: Game, court: Court, budget: Budget, smallest: bool = False) -> Difference:
    start = Trace(first.start, ())
    if first.players != second.players:
        return _different(
            f"the players are {', '.join(first.players)} against {', '.join(second.players)}", start
        )
    if sites := sorted(set(first.rules.board.names) ^ set(second.rules.board.names)):
        return _different(f"only one board has {_some(sites)}", start)
    alike = shape(first) == shape(second)
    has_smaller = smallest and alike and first.rules.start == second.rules.start
    if not has_smaller and (detail := _contrast(first.start, second.start)):
        return _different(detail, start)
    if not alike:
        unlike = (
            "the specs declare their state or their sites differently, and random games found no difference"
        )
        found = _followed(start, second.start, RANDOM_MOVES, budget, _GAMES_WITHOUT_A_PROOF)
        return found or Difference("unknown", unlike)
    judge, other = court.judge(first), court.judge(second)
    doubt = None
    for step in (partial(_in_play, smallest=smallest), _loading, partial(_in_play, hidden=True)):
        found = step(judge, other, budget)
        if found and found.verdict == "different":
            return found
        doubt = doubt or found
    if first.rules.start != second.rules.start:
        return doubt or Difference("unknown", "the games start with different turn variables")
    return doubt or Difference(
        "same", "one start, and proved for all positions: the same moves, results and winners"
    )


def _in_play(
    judge: Judge, other: Judge, budget: Budget, hidden: bool = False, smallest: bool = False
) -> Difference | None:
    cases = list(_cases(judge, other.formulas, hidden))
    answer = judge.ask(cases, budget, likely=True)
    if answer.trace is None:
        return None if answer.happens is False else Difference("unknown", f"they agree {answer.method}")
    trace, least = _smallest(judge, cases, answer.trace, budget) if smallest else (answer.trace, False)
    unseen = Difference("unknown", "a turn's variables differ, but no play was found that shows it")
    return _confirmed(trace, other.game, budget, least and not trace.moves) or unseen


def _different(detail: str, trace: Trace, smallest: bool = False) -> Difference:
    return Difference("different", detail, trace.puzzle("difference"), smallest)


def _cases(judge: Judge, other: Formulas, hidden: bool) -> Iterator[Case]:
    """Where the games part, given one state: in what a player sees, or (`hidden`) in a turn's variables."""
    own, rules = judge.formulas, judge.rules
    compared = [
        v.expr for i, v in enumerate(rules.variables) if (v.stored or i in (MOVER, UNDERWAY)) != hidden
    ]
    theirs = {(kind.player, kind.shape): kind for kind in other.rules.kinds}
    for kind in rules.kinds:
        twin = theirs.pop((kind.player, kind.shape), None)
        if twin is None:
            yield Case(own.legal(kind), attempt=kind.notation)
            continue
        names = {build.param(a): build.param(b) for a, b in zip(twin.params, kind.params, strict=True)}
        legal, allowed = own.legal(kind), substitute(other.legal(twin), names)
        if not hidden:
            yield Case(and_(legal, not_(allowed)), attempt=kind.notation)
            yield Case(and_(allowed, not_(legal)), attempt=kind.notation)
        same = own.same((own.after(kind, e), substitute(other.after(twin, e), names)) for e in compared)
        yield Case(own.legal(kind, not_(same)), attempt=kind.notation)
    if not hidden:
        yield from (Case(other.legal(kind), attempt=kind.notation) for kind in theirs.values())
        for player in range(len(rules.players)):
            first, second = (and_(r.wins[player], not_(or_(*r.wins[:player]))) for r in (rules, other.rules))
            yield Case(not_(own.same([(first, second), (rules.out[player], other.rules.out[player])])))


def _smallest(judge: Judge, cases: list[Case], trace: Trace, budget: Budget) -> tuple[Trace, bool]:
    with suppress(LimitError):
        patience = Budget(min(10, budget.remaining / 2))
        while things := judge.game.interpreter.evaluate(judge.formulas.things, trace.setup.state):
            smaller = judge.composed(cases, len(trace.moves), patience, things - 1)
            if smaller is None:
                break
            if judge.game.interpreter.evaluate(judge.formulas.things, smaller.setup.state) >= things:
                return trace, False  # loading adds things, so the two sizes do not compare
            trace = smaller
        return trace, True
    return trace, False


def _loading(one: Judge, other: Judge, budget: Budget) -> Difference | None:
    """A written position that only one game accepts, or that the two read differently."""
    state = [variable.expr for variable in one.rules.variables]
    same = one.formulas.same((one.formulas.loaded(e), other.formulas.loaded(e)) for e in state)
    defaults = [[v.default for v in judge.rules.variables if v.stored] for judge in (one, other)]
    for judge, rival, goal in (
        (one, other, not_(other.formulas.accepted)),
        (other, one, not_(one.formulas.accepted)),
        (one, other, not_(same)),
    ):
        facts = judge.formulas.accepted
        if facts is not_(goal) or not (model := judge.prover.find(facts, goal, budget)):
            continue
        stated = judge.prover.shrunk(facts, goal, model, budget).state
        written = write_position(judge.rules, stated)
        trace = Trace(judge.game.position(written), (), written=stated)
        try:
            twin = rival.game.position(written)
        except InputError as error:
            return _different(
                f"only the {'first' if judge is one else 'second'} accepts it: {error.cause}", trace
            )
        if twin.state == trace.setup.state:
            raise SolverFaultError("a difference does not replay on the interpreter")
        hidden = Difference(
            "unknown", "a turn's variables start differently, but no play was found that shows it"
        )
        return _followed(trace, twin, _FOLLOWED_MOVES, budget) or hidden
    if defaults[0] != defaults[1]:
        return Difference("different", "a field that a position leaves out has another default")
    return None


def _confirmed(trace: Trace, second: Game, budget: Budget, smallest: bool) -> Difference | None:
    """Both interpreters play the trace, and then on at random if they have yet to differ."""
    one = trace.setup
    try:
        other = second.position(trace.fields() or {})
    except InputError as error:
        return _different(f"only the first accepts it: {error.cause}", trace.with_moves(()))
    line = [*trace.moves, *([trace.attempt] if trace.attempt else [])]
    for count in range(len(line) + 1):
        if detail := _contrast(one, other):
            return _different(detail, trace.with_moves(line[:count]), smallest)
        if count < len(line):
            one, other = one.play(line[count]), other.play(line[count])
    return _followed(trace.with_moves(line), other, _FOLLOWED_MOVES, budget)


def _followed(
    trace: Trace, twin: Position, most: int, budget: Budget, games: int = RANDOM_GAMES
) -> Difference | None:
    """The shortest of some random continuations after which the games differ."""
    chance, best, game = random.Random(0), None, trace.setup.game
    for played in range(games):
        if best and played >= RANDOM_GAMES:
            break
        one, other, line = trace.setup.play(*trace.moves), twin, list[str]()
        while not (detail := _contrast(one, other)) and len(line) < most and one.legal_moves:
            budget.check()
            line.append(game.rules.notation(random_move(game.interpreter.legal_moves(one.state), chance)))
            one, other = one.play(line[-1]), other.play(line[-1])
        if detail:
            best, most = _different(detail, trace.with_moves([*trace.moves, *line])), len(line) - 1
            if not line:
                break
    return best


def _contrast(one: Position, other: Position) -> str | None:
    """What a player would see to differ, if anything."""
    if one.winner != other.winner:
        return (
            f"the winner is {one.winner or 'nobody'} in the first, {other.winner or 'nobody'} in the second"
        )
    first, second = _seen(one), _seen(other)
    for name in first:
        if name in second and first[name] != second[name]:
            return f"{name} is {first[name]} in the first, {second[name]} in the second"
    for which, own, rival in (("first", one, other), ("second", other, one)):
        if extra := sorted(set(own.legal_moves) - set(rival.legal_moves)):
            return f"only the {which} allows {_some(extra)}"
    return None


def _seen(position: Position) -> dict[str, str]:
    game, seen = position.game, {}
    for name, value in write_position(game.rules, position.state).items():
        nested = isinstance(value, dict)
        for label, part in value.items() if nested else [(name, value)]:
            text = " ".join(sorted(part)) if isinstance(part, list) else str(part).lower()
            seen[f"{label}[{name}]" if nested else label] = text or "none"
    for index, name in enumerate(game.players):
        seen[name] = "out" if game.interpreter.is_out(position.state, index) else "in play"
    return seen | {"the turn": "under way" if position.state[UNDERWAY] else "over"}


def _some(items: list[str]) -> str:
    return ", ".join(items[:4]) + (f" and {len(items) - 4} more" if len(items) > 4 else "")
