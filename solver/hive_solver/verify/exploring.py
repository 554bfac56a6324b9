"""Long games that show a situation, found by machine code and replayed on the interpreter."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hive_model.core.build import or_
from hive_model.core.rules import Move
from hive_model.files.game import Game
from hive_solver.engines.explore.goals import Goals
from hive_solver.engines.explore.graph import StateGraph
from hive_solver.engines.explore.playouts import NativePlayouts
from hive_solver.runtime.budget import Budget
from hive_solver.sat.backend import SolverFaultError
from hive_solver.verify.formulas import Situation, for_some_sites
from hive_solver.verify.traces import Trace, replayed, shown_by


def goals_of(game: Game, cases: Sequence[Situation], budget: Budget) -> Goals:
    """One goal: a state in which one of the cases can happen."""
    return Goals(game.rules, [or_(*(for_some_sites(case.holds, game.rules) for case in cases))], budget)


class Exploration:
    """After it is made, `trace` shows one of the cases, or `states` says that no game does, or neither."""

    def __init__(self, game: Game, cases: Sequence[Situation], budget: Budget) -> None:
        self._game, self._cases, start = game, cases, game.rules.start
        self._goals = goals_of(game, cases, budget)
        graph = StateGraph(self._goals, start, budget, 0)
        self.states = graph.size if graph.is_complete else None
        """The number of states that can arise, if they were all listed."""
        self.trace = None if graph.codes is None else self._trace(graph.codes)._replace(shortest=True)
        if self.trace or self.states:
            return
        del graph
        playouts = NativePlayouts(self._goals)
        codes = playouts.search(0, budget) or StateGraph(self._goals, start, budget, 0, guided=True).codes
        if codes is not None:
            self.trace = self._trace(playouts.shrunk(codes, 0, budget))

    def _trace(self, codes: Iterable[int]) -> Trace:
        game = self._game
        line, state = without_circles(game, map(self._goals.layout.move, codes)), game.rules.start
        for move in line:
            state = game.interpreter.play(state, move)
        for last in (None, *game.interpreter.legal_moves(state)):
            for case in self._cases:
                if shown_by(game, [case], state, last):
                    params = game.rules.kinds[last.kind].params if last else ()
                    sites = dict(zip(params, last.sites if last else (), strict=True))
                    return replayed(game, game.rules.start, line, case, sites)
        raise SolverFaultError("a game from the machine code does not replay on the interpreter")


def without_circles(game: Game, moves: Iterable[Move]) -> list[Move]:
    """The line from the start with no state twice, so that no draw by repetition cuts it short."""
    state = game.rules.start
    reached: dict[tuple[int, ...], Move | None] = {state: None}
    for move in moves:
        state = game.interpreter.play(state, move)
        reached.setdefault(state, move)
        while next(reversed(reached)) != state:
            reached.popitem()
    return [move for move in reached.values() if move]


def listing_method(states: int) -> str:
    return f"by listing all {states:,} states that can arise"
