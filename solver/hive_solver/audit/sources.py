"""Where cases come from: played games, Hypothesis, and Z3's aimed positions with their neighbours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, count, islice, zip_longest
from random import Random
from typing import Any

from hive_model.core.board import members
from hive_model.core.ir import Op, Sort, walk
from hive_model.core.rules import MOVER, UNDERWAY, Move, State
from hive_model.files.game import Game
from hive_solver.audit.aimed import Aim, aimed_cases
from hive_solver.audit.case import AuditCase
from hive_solver.audit.variations import changed_a_little, walled_in
from hive_solver.positions.edits import occupied
from hive_solver.positions.symmetry import board_symmetries, permuted, permuted_move
from hive_solver.runtime.budget import Budget
from hive_solver.runtime.cache import cache_folder

SOURCES = ("aimed", "composed", "played")
CASES = 6000
_LONGEST_GAME = 160
_DRAWN_AT_ONCE = 60
_MOST_REPEATS = 2000
"""In a row; a tiny game runs out of cases."""


def cases_of(
    game: Game, seed: int, cases: int | None, from_start: bool, budget: Budget
) -> Iterator[AuditCase]:
    sources = ("played",) if from_start else SOURCES
    return islice(drawn_from(sources, game, seed, from_start, budget), cases or CASES)


def drawn_from(
    sources: Sequence[str], game: Game, seed: int, from_start: bool, budget: Budget
) -> Iterator[AuditCase]:
    """Yield distinct cases from each source in turn. The same seed gives the same cases."""
    streams = {
        "aimed": lambda: _around_aims(game, Random(seed), budget),
        "composed": lambda: _composed(game, seed),
        "played": lambda: _played(game, Random(seed), from_start),
    }
    seen, repeats = set(), 0
    for case in chain.from_iterable(zip_longest(*(streams[name]() for name in sources))):
        if case is not None and (case.states[0], case.moves) not in seen:
            seen.add((case.states[0], case.moves))
            repeats = 0
            yield case
        elif (repeats := repeats + 1) > _MOST_REPEATS:
            return


def _lively_move(game: Game, random: Random, lively: float, state: State, moves: list[Move]) -> Move:
    """A random move, each kind being as likely. With the chance `lively` it goes on or beside a thing."""
    kind = random.choice(sorted({move.kind for move in moves}))
    moves = [move for move in moves if move.kind == kind]
    if moves[0].sites and random.random() < lively:
        taken = sum({1 << move.sites[-1] for move in moves}) & occupied(game, state)
        if not taken or random.random() < 0.3:
            taken = game.rules.board.neighbours.reach(occupied(game, state), 0)
        moves = [move for move in moves if taken >> move.sites[-1] & 1] or moves
    return random.choice(moves)


def _played(game: Game, random: Random, from_start: bool) -> Iterator[AuditCase]:
    def policy(state: State, moves: list[Move]) -> Move:
        # Long turns are the ones that get somewhere, so an end of turn is mostly drawn again.
        for _ in range(3 if eager and game.rules.has_long_turns else 1):
            move = _lively_move(game, random, lively, state, moves)
            if not game.interpreter.step(state, move).ended_turn:
                break
        return move

    while True:
        lively, eager, opening = random.random(), random.random() < 0.7, AuditCase.opening(game)
        for case in islice(chain([opening], opening.continued(policy, _LONGEST_GAME)), _LONGEST_GAME):
            yield case if from_start or len(case.moves) < 6 else case.rebased(2)


def _played_on(case: AuditCase, random: Random, turns: int) -> Iterator[AuditCase]:
    """Play on for so many turns, since only at a turn's end can an engine show its position."""
    for following in case.continued(partial(_lively_move, case.game, random, 0.8), 10 if turns else 0):
        yield following
        if not (turns := turns - (not following.state[UNDERWAY])):
            return


def _around_aims(game: Game, random: Random, budget: Budget) -> Iterator[AuditCase]:
    aims = aimed_cases(game, budget)
    walled = (
        case
        for start in walled_in([aim.case.first(0) for aim in aims])
        for case in (start, *_played_on(start, random, 1))
    )
    for round_ in count() if aims else ():
        for aim in aims:
            yield from islice(walled, 4 if round_ else 0)
            start, moves = (
                _varied(aim, random) if round_ else (aim.case.first(0), [*aim.case.moves, aim.move])
            )
            if start:
                case = start.after_legal(moves)
                yield from case.prefixes()
                yield from _played_on(case, random, case.state[UNDERWAY] + random.choice((0, 0, 1, 2)))


def _varied(aim: Aim, random: Random) -> tuple[AuditCase | None, list[Move]]:
    """A mirror image with a few small changes, so that rules are seen just met and just broken."""
    game, mapping = aim.case.game, random.choice(board_symmetries(aim.case.game.rules.board))
    start = AuditCase.at(game, permuted(game.rules, aim.case.states[0], mapping))
    moves = [permuted_move(move, mapping) for move in (*aim.case.moves, aim.move)]
    for _ in range(random.choice((0, 1, 1, 2, 3, 5)) if start else 0):
        assert start
        start = changed_a_little(start, random)
    return start, moves


def _composed(game: Game, seed: int) -> Iterator[AuditCase]:
    random = Random(seed)
    for batch in count():
        starts = [
            case for state in _drawn(game, seed * 100_003 + batch) if (case := AuditCase.at(game, state))
        ]
        if not starts:
            return
        for start in starts:
            yield start
            for _ in range(2):
                yield from _played_on(start, random, random.choice((1, 1, 2)))


def _drawn(game: Game, seed: int) -> list[State]:
    """Hypothesis draws things close together, and counts close to the numbers in the rules."""
    import hypothesis
    from hypothesis import strategies as st
    from hypothesis.configuration import set_hypothesis_home_dir

    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    rules, found = game.rules, list[State]()
    sets = [i for i, v in enumerate(rules.variables) if v.stored and v.sort is Sort.SET]
    exprs = walk([*rules.wins, *(need.holds for kind in rules.kinds for need in kind.requirements)])
    limits = sorted({expr.value for expr in exprs if expr.op is Op.CONST and expr.sort is Sort.INT})
    counts = st.sampled_from(
        [0, 1, 2, 3, 4, *(max(0, limit - less) for limit in limits for less in (1, 2, 3))]
    )
    scalars = {
        i: st.booleans() if v.type == "flag" else counts
        for i, v in enumerate(rules.variables)
        if v.stored and i not in sets
    }
    things = st.lists(
        st.tuples(st.sampled_from(sets or [MOVER]), st.integers(0, 15)), min_size=2, max_size=14
    )
    # Hypothesis mixes in the numbers from 100 up that it finds in whatever code is imported.
    sites, choices = len(rules.board.names), min(len(rules.board.names), 100)
    centres = st.integers(0, choices - 1).map(lambda choice: choice * sites // choices)
    movers = st.integers(0, len(rules.players) - 1)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_DRAWN_AT_ONCE,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(movers, centres, things, st.fixed_dictionaries(scalars))
    def draw(mover: int, centre: int, placed: list[tuple[int, int]], values: dict[int, Any]) -> None:
        state = [int(values.get(index, 0)) for index in range(len(rules.variables))]
        free = list(islice(_nearest(game, centre), 40))
        singles = [
            (index, 5 * turn + len(placed))
            for turn, index in enumerate(sets)
            if rules.variables[index].type == "site"
        ]
        for index, distance in [*singles, *placed] if sets else ():
            if free and not (state[index] and rules.variables[index].type == "site"):
                state[index] |= 1 << free.pop(distance % len(free))
        state[MOVER] = mover
        found.append(tuple(state))

    draw()
    return found


def _nearest(game: Game, centre: int) -> Iterator[int]:
    seen = ring = 1 << centre
    while ring:
        yield from members(ring)
        ring = game.rules.board.neighbours.reach(ring, 0) & ~seen
        seen |= ring
