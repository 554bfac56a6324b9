"""Two readings of a game: proved the same, or told apart by a small position."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, Literal

from hive_model.core.build import and_, not_, or_
from hive_model.core.errors import InputError
from hive_model.core.rules import MOVER, UNDERWAY, MoveKind, Rules
from hive_model.files.game import Game, Position
from hive_model.files.positions import write_position, written_value
from hive_model.files.puzzle import Puzzle
from hive_solver.positions.playouts import playout, random_move
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.backend import SolverFaultError
from hive_solver.verify.alignment import aligned, renamed, unshared_fields
from hive_solver.verify.claims import Claim, settled
from hive_solver.verify.formulas import Formulas, Situation, for_some_sites
from hive_solver.verify.reach import RANDOM_GAMES, RANDOM_MOVES, going_round
from hive_solver.verify.traces import Trace
from hive_solver.verify.verifier import Verifier, Verifiers, shape

_FOLLOWED_MOVES = 40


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
    verifiers = Verifiers(timeout)
    try:
        return compare(first, second, verifiers, verifiers.budget(), smallest=True)
    except LimitError as error:
        return Difference("unknown", str(error))


def compare(
    first: Game, second: Game, verifiers: Verifiers, budget: Budget, smallest: bool = False
) -> Difference:
    start = Trace(first.start, ())
    if first.players != second.players:
        return _different(
            f"the players are {', '.join(first.players)} against {', '.join(second.players)}", start
        )
    if sites := sorted(set(first.rules.board.names) ^ set(second.rules.board.names)):
        return _different(f"only one board has {_some(sites)}", start)
    if first.rules.sides != second.rules.sides:
        return _different(
            f"the sides are {_teams(first)} in the first; {_teams(second)} in the second", start
        )
    repetitions = {
        game.rules.repetition.times if game.rules.repetition else math.inf for game in (first, second)
    }
    if len(repetitions) > 1:
        for trace in going_round(first, int(min(repetitions)), budget):
            if found := _replayed(trace, second.start, budget):
                return found
    alike = shape(first) == shape(second)
    has_smaller = smallest and alike and first.rules.start == second.rules.start
    if not has_smaller and (detail := _contrast(first.start, second.start)):
        return _different(detail, start)
    unseen = Difference("unknown", "the draws by repetition differ, but no play was found that shows it")
    doubt = unseen if len(repetitions) > 1 else None
    if alike:
        return _proved(verifiers.of(first), verifiers.of(second), doubt, budget, smallest)
    one, other = map(verifiers.of, aligned(first, second))
    fields = unshared_fields(first, second)
    found = _followed(start, second.start, RANDOM_MOVES, budget) if fields else None
    found = found or _proved(one, other, doubt, budget, smallest and not fields)
    if found.verdict != "different" and (fields or found.verdict == "unknown") and not doubt:
        found = _from_the_start(one, other, found, fields, budget)
    if found.witness and found.witness.game in (one.game, other.game):
        return _restated(found, first if found.witness.game is one.game else second, first, second)
    return found


def _proved(
    verifier: Verifier, other: Verifier, doubt: Difference | None, budget: Budget, smallest: bool
) -> Difference:
    """For two games of one shape."""
    for step in (partial(_in_play, smallest=smallest), _loading, partial(_in_play, hidden=True)):
        found = step(verifier, other, budget)
        if found and found.verdict == "different":
            return found
        doubt = doubt or found
    if verifier.rules.start != other.rules.start:
        return doubt or Difference("unknown", "the games start with different turn variables")
    return doubt or Difference(
        "same", "one start, and proved for all positions: the same moves, results and winners"
    )


def _from_the_start(
    verifier: Verifier, other: Verifier, found: Difference, fields: list[str], budget: Budget
) -> Difference:
    """State that only one game has may be tied to the rest by play alone, and not in every file."""
    cases = [
        Situation(for_some_sites(case.holds, verifier.rules))
        for hidden in (False, True)
        for case in _cases(verifier, other.formulas, hidden)
    ]
    answer = settled(Claim("difference", "", cases, from_start=True), verifier, budget)
    if answer.happens and answer.trace:
        last = answer.trace.setup.play(*answer.trace.moves)
        for move in last.legal_moves or [""]:
            if shown := _replayed(answer.trace._replace(attempt=move), other.game.start, budget, games=1):
                return shown
    if answer.happens is None:
        return Difference("unknown", f"they agree {answer.method}")
    if answer.happens or verifier.rules.start != other.rules.start:
        return Difference("unknown", "a turn's variables differ, but no play was found that shows it")
    if not fields:
        return Difference(
            "unknown", f"every game from the start is the same; in other positions, {found.detail}"
        )
    files = ", and from every position that leaves them out" if found.verdict == "same" else ""
    detail = f"the specs do not share the fields {_some(fields)}; play is proved the same from the start"
    return Difference("same", detail + files)


def _restated(found: Difference, own: Game, first: Game, second: Game) -> Difference:
    """The witness as a puzzle of its `own` game, played again on the rules as they were written."""
    assert found.witness
    witness, rival = found.witness, second if own is first else first
    written = "start" if witness.meta["reachable"] else witness.written or {}
    setup = own.position(written)
    with suppress(InputError):  # only one accepts it
        if not _contrast(setup.play(*witness.moves), rival.position(written).play(*witness.moves)):
            return Difference("unknown", "a difference was found, but a file cannot state its position")
    return replace(
        found, witness=replace(witness, setup=setup, written=None if written == "start" else witness.written)
    )


def _in_play(
    verifier: Verifier, other: Verifier, budget: Budget, hidden: bool = False, smallest: bool = False
) -> Difference | None:
    cases = list(_cases(verifier, other.formulas, hidden))
    answer = verifier.ask(cases, budget, likely=True)
    if answer.trace is None:
        return None if answer.happens is False else Difference("unknown", f"they agree {answer.method}")
    trace, least = _smallest(verifier, cases, answer.trace, budget) if smallest else (answer.trace, False)
    unseen = Difference("unknown", "a turn's variables differ, but no play was found that shows it")
    return _confirmed(trace, other.game, budget, least and not trace.moves) or unseen


def _different(detail: str, trace: Trace, smallest: bool = False) -> Difference:
    return Difference("different", detail, trace.puzzle("difference"), smallest)


def _cases(verifier: Verifier, other: Formulas, hidden: bool) -> Iterator[Situation]:
    """Yield the ways in which the games can differ in one state; with `hidden`, in turn variables."""
    own, rules = verifier.formulas, verifier.rules
    compared = [
        v.expr for i, v in enumerate(rules.variables) if (v.stored or i in (MOVER, UNDERWAY)) != hidden
    ]
    ours, theirs = _by_notation(rules), _by_notation(other.rules)
    for key, kinds in (ours | theirs).items():
        params, attempt = kinds[0].params, kinds[0].notation
        legal = {kind: renamed(own.legal(kind), kind, params) for kind in ours.get(key, ())}
        allowed = {twin: renamed(other.legal(twin), twin, params) for twin in theirs.get(key, ())}
        for one, rival in () if hidden else ((legal, allowed), (allowed, legal)):
            if one:
                yield Situation(and_(or_(*one.values()), not_(or_(*rival.values()))), attempt=attempt)
        for kind, twin in product(legal, allowed):
            results = (
                (renamed(own.after(kind, e), kind, params), renamed(other.after(twin, e), twin, params))
                for e in compared
            )
            both = [legal[kind], *([allowed[twin]] if len(allowed) > 1 else [])]
            yield Situation(and_(*both, own.on_turn(kind.player, not_(own.same(results)))), attempt=attempt)
    if not hidden:
        for player in range(len(rules.players)):
            pairs = [
                (rules.won[player], other.rules.won[player]),
                (rules.out[player], other.rules.out[player]),
            ]
            yield Situation(not_(own.same(pairs)))
        if rules.draw is not other.rules.draw:
            yield Situation(not_(own.same([(own.finished, other.finished)])))


def _by_notation(rules: Rules) -> dict[tuple[int, str], list[MoveKind]]:
    """Each player's kinds that are written alike: two where `ends_turn` is a condition, else one."""
    found: dict[tuple[int, str], list[MoveKind]] = {}
    for kind in rules.kinds:
        found.setdefault((kind.player, kind.shape), []).append(kind)
    return found


def _teams(game: Game) -> str:
    sides = (game.rules.sides[leader] for leader in game.rules.leaders)
    return ", ".join(" with ".join(game.players[member] for member in side) for side in sides)


def _smallest(verifier: Verifier, cases: list[Situation], trace: Trace, budget: Budget) -> tuple[Trace, bool]:
    with suppress(LimitError):
        patience = Budget(min(10, budget.remaining / 2))
        while things := verifier.game.interpreter.evaluate(verifier.formulas.things, trace.setup.state):
            smaller = verifier.composed(cases, len(trace.moves), patience, things - 1)
            if smaller is None:
                break
            if verifier.game.interpreter.evaluate(verifier.formulas.things, smaller.setup.state) >= things:
                return trace, False  # loading adds things, so the two sizes do not compare
            trace = smaller
        return trace, True
    return trace, False


def _loading(one: Verifier, other: Verifier, budget: Budget) -> Difference | None:
    """A written position that only one game accepts, or that the two read differently."""
    state = [variable.expr for variable in one.rules.variables]
    same = one.formulas.same((one.formulas.loaded(e), other.formulas.loaded(e)) for e in state)
    defaults = [[v.default for v in verifier.rules.variables if v.stored] for verifier in (one, other)]
    for verifier, rival, goal in (
        (one, other, not_(other.formulas.accepted)),
        (other, one, not_(one.formulas.accepted)),
        (one, other, not_(same)),
    ):
        facts = verifier.formulas.accepted
        if facts is not_(goal) or not (model := verifier.prover.find(facts, goal, budget)):
            continue
        stated = verifier.prover.shrunk(facts, goal, model, budget).state
        written = write_position(verifier.rules, stated)
        trace = Trace(verifier.game.position(written), (), written=stated)
        try:
            twin = rival.game.position(written)
        except InputError as error:
            return _different(
                f"only the {'first' if verifier is one else 'second'} accepts it: {error.cause}", trace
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
    try:
        other = second.position(trace.fields() or {})
    except InputError as error:
        return _different(f"only the first accepts it: {error.cause}", trace.with_moves(()))
    return _replayed(trace, other, budget, smallest)


def _replayed(
    trace: Trace, other: Position, budget: Budget, smallest: bool = False, games: int = RANDOM_GAMES
) -> Difference | None:
    """`other` is the trace's first position, in the second game."""
    one = trace.setup
    line = [*trace.moves, *([trace.attempt] if trace.attempt else [])]
    for count in range(len(line) + 1):
        if detail := _contrast(one, other):
            return _different(detail, trace.with_moves(line[:count]), smallest)
        if one.is_finished:
            return None
        if count < len(line):
            one, other = one.play(line[count]), other.play(line[count])
    return _followed(trace.with_moves(line), other, _FOLLOWED_MOVES, budget, games)


def _followed(
    trace: Trace, twin: Position, most: int, budget: Budget, games: int = RANDOM_GAMES
) -> Difference | None:
    """The shortest of some random continuations after which the games differ."""
    chance, best, game = random.Random(0), None, trace.setup.game
    for _ in range(games):
        one, other, line = trace.setup.play(*trace.moves), twin, list[str]()
        steps = playout(game.interpreter, one.state, lambda _, moves: random_move(moves, chance), most)
        while not (detail := _contrast(one, other)) and not one.is_finished and (step := next(steps, None)):
            budget.check()
            line.append(game.rules.notation(step[0]))
            one, other = one.after(step[0]), other.play(line[-1])
        if detail:
            best, most = _different(detail, trace.with_moves([*trace.moves, *line])), len(line) - 1
            if not line:
                break
    return best


def _contrast(one: Position, other: Position) -> str | None:
    """Describe the first visible difference between the positions; None if there is none."""
    if one.winner != other.winner:
        return (
            f"the winner is {one.winner or 'nobody'} in the first, {other.winner or 'nobody'} in the second"
        )
    if one.result != other.result:
        return f"{one.result or 'play goes on'} in the first, {other.result or 'play goes on'} in the second"
    first, second = _seen(one), _seen(other)
    for key in first:
        if key in second and first[key] != second[key]:
            return f"{key[0]} is {first[key]} in the first, {second[key]} in the second"
    for which, own, rival in (("first", one, other), ("second", other, one)):
        if extra := sorted(set(own.legal_moves) - set(rival.legal_moves)):
            return f"only the {which} allows {_some(extra)}"
    return None


def _seen(position: Position) -> dict[tuple[str, str], str]:
    """Each visible value, by its label and type."""
    game, seen = position.game, {("to_move", ""): position.to_move}
    for variable, value in zip(game.rules.variables, position.state, strict=True):
        if variable.stored:
            part = written_value(variable, value, game.rules.board)
            text = " ".join(part) if isinstance(part, list) else str(part).lower()
            owner = "" if variable.player is None else f"[{game.players[variable.player]}]"
            seen[variable.name + owner, variable.type] = text or "none"
    for index, name in enumerate(game.players):
        seen[name, ""] = "out" if game.interpreter.is_out(position.state, index) else "in play"
    return seen | {("the turn", ""): "under way" if position.state[UNDERWAY] else "over"}


def _some(items: list[str]) -> str:
    return ", ".join(items[:4]) + (f" and {len(items) - 4} more" if len(items) > 4 else "")
