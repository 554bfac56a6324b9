"""Claims about whole games from the start: that they end, and that something always stays possible."""

from __future__ import annotations

from collections.abc import Sequence

from hive_model.core import build
from hive_model.core.rules import Move
from hive_solver.engines.explore.goals import Goals
from hive_solver.engines.explore.graph import StateGraph
from hive_solver.runtime.budget import Budget
from hive_solver.verify.claims import Aim
from hive_solver.verify.exploring import listing_method, without_circles
from hive_solver.verify.findings import Finding, Verdict
from hive_solver.verify.growth import counters_fit, ranking, turns_end
from hive_solver.verify.reach import going_round
from hive_solver.verify.verifier import Verifier

_STATES_OF_AN_ENDING = 50_000


def must_end(verifier: Verifier, budget: Budget) -> Verdict:
    """A game in which the mover has no move has ended."""
    game, rules = verifier.game, verifier.rules
    if rules.repetition:
        status, method, trace = turns_end(verifier, budget)
        if status != "proved":  # a repetition is counted only between turns
            return status, method, trace
        if counters_fit(verifier, budget)[0] == "proved":
            return "proved", "turns end and states are finitely many, so a repetition must come", None
    elif trace := next(going_round(game, 2, budget), None):
        return "refuted", f"{trace.describe()} comes back to an earlier position", trace
    if order := ranking(verifier, list(rules.kinds), budget):
        return "proved", f"by ranking ({', then '.join(order)})", None
    graph = StateGraph(Goals(rules, [build.FALSE], budget), rules.start, budget)
    if not rules.repetition and graph.has_circle():
        trace = verifier.playouts.trace(_circle(verifier, graph))
        return "refuted", f"{trace.describe()} comes back to an earlier position", trace
    if graph.is_complete:
        return "proved", listing_method(graph.size), None
    return "unknown", "no game was found that goes round, and nothing that each move uses up", None


def _circle(verifier: Verifier, graph: StateGraph) -> list[Move]:
    state, line, seen = verifier.rules.start, [], set()
    while state not in seen:
        seen.add(state)
        steps = verifier.game.interpreter.successors(state)
        onward = ((move, after) for move, after, _ in steps if graph.goes_on(after))
        move, state = max(onward, key=lambda step: step[1] in seen)
        line.append(move)
    return line


def still_possible(name: str, about: str, aims: Sequence[Aim], verifier: Verifier, budget: Budget) -> Finding:
    """From each state that can arise and meets an aim's premise, some line of play meets its goal."""
    game, rules = verifier.game, verifier.rules
    goals = Goals(rules, [part for aim in aims for part in (aim.goal, aim.premise)], budget)

    def refuted(line: list[Move], aim: Aim) -> Finding:
        trace = verifier.playouts.trace(without_circles(game, line))
        whose = f" for {aim.player}" if aim.player else ""
        method = f"after {trace.describe()}, no line of play gets there{whose}"
        return Finding(name, about, "refuted", method, trace.puzzle(name))

    graph = StateGraph(goals, rules.start, budget)
    for index, aim in enumerate(aims):
        if (line := graph.dead_end(2 * index, 2 * index + 1)) is not None:
            return refuted(line, aim)
    if graph.is_complete:
        if not any(
            StateGraph(goals, rules.start, budget, 2 * i + 1).codes is not None for i in range(len(aims))
        ):
            return Finding(name, about, "proved", "vacuous: its premise can never hold", vacuous=True)
        aside = ", leaving draws by repetition aside" if rules.repetition else ""
        return Finding(name, about, "proved", listing_method(graph.size) + aside)
    # Too many states follow from the start, but late in a game few may be left.
    for played in sorted(verifier.playouts.games, key=len):
        for index, aim in enumerate(aims):
            late = [i for i, (state, _) in enumerate(played) if game.interpreter.evaluate(aim.premise, state)]
            for at in late[-1:]:
                ending = StateGraph(goals, played[at][0], budget, most=_STATES_OF_AN_ENDING)
                if (line := ending.dead_end(2 * index, 2 * index + 1)) is not None:
                    return refuted([*(move for _, move in played[:at] if move), *line], aim)
    return Finding(name, about, "unknown", f"no dead end was found, but over {graph.size:,} states can arise")
