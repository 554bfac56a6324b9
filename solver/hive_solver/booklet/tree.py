"""All that a page needs to play a puzzle, worked out beforehand, so that the page holds no rules.

A node is a point where the solver is to move. It has an edge for every legal move, which says whether
the move still wins in time and what the defenders reply. Nodes are opened nearest to the main line
first, until `MOST_EDGES` or the time is spent; a winning move beyond them ends the puzzle as solved.
"""

from __future__ import annotations

import heapq
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.analysis.study import Study
from hive_solver.render import scene
from hive_solver.runtime.budget import Budget, LimitError

MOST_EDGES = 6_000
WON, FAILS, WINS_TOO = -1, -2, -3
"""Where an edge leads, other than to a node."""


class PictureStep(NamedTuple):
    """A move as a change of picture."""

    notation: str
    player: int
    sites: tuple[int, ...]
    closes: bool
    tokens: tuple[tuple[int, int], ...]
    """(site, the token that now stands there, or -1)."""
    counts: tuple[tuple[int, int], ...]
    """(gauge, how much it grows)."""
    result: str
    """How the game has ended; empty while it goes on."""


@dataclass
class Tree:
    steps: list[PictureStep] = field(default_factory=list)
    line: list[int] = field(default_factory=list)
    """The solution, as steps."""
    opening: list[int] = field(default_factory=list)
    """What the defenders play before the solver's first turn."""
    nodes: list[dict[str, Any]] = field(default_factory=list)
    """From the start on, each {left: turns, hint: edge, edges: [[step, where it leads, *the reply]]}."""
    cut_short: bool = False
    """The time ran out."""


def tokens(position: Position) -> dict[int, int]:
    """For each occupied site, twice the index of its kind of thing, and one more if its owner is out."""
    kinds, out = scene.things(position.game.rules), scene.players_out(position)
    occupants = scene.occupants(position).items()
    return {site: 2 * kinds.index(thing) + (thing.owner in out) for site, thing in occupants}


def grow(puzzle: Puzzle, solution: Solution, session: Session, budget: Budget) -> Tree:
    if not solution.win_in:
        return Tree()
    study = Study(session, budget)
    grower, start = _Grower(study), puzzle.position.ask(solution.player, solution.win_in)
    try:
        line = tuple(move for _, turn, _ in study.main_line(start) for move in turn)
        grower.tree.line = grower.steps(start, line)
        grower.open_from(start)
    except LimitError:
        grower.tree.cut_short = True
    if not grower.tree.line:
        position = puzzle.position
        for text in solution.line:
            grower.tree.line += grower.steps(position.ask(solution.player, 0), (position.parse_move(text),))
            position = position.play(text)
    return grower.tree


class _Grower:
    def __init__(self, study: Study) -> None:
        self.study, self.tree = study, Tree()
        self._steps: dict[PictureStep, int] = {}
        self._pictures: dict[State, dict[int, int]] = {}
        self._opened: dict[Question, int] = {}
        self._waiting: list[tuple[int, int, Question, list[int]]] = []
        self._edges = 0

    def steps(self, question: Question, moves: Turn) -> list[int]:
        found = []
        for move in moves:
            result, stops = self.study.step(question, move)
            step = self._step(question, move, result, stops)
            if step not in self._steps:
                self._steps[step] = len(self.tree.steps)
                self.tree.steps.append(step)
            found.append(self._steps[step])
            question = result
        return found

    def open_from(self, start: Question) -> None:
        opening = self.study.best_reply(start)
        self.tree.opening = self.steps(start, opening)
        first = self.study.after(start, opening)
        if not first.is_over:
            self._open(first, 0)
        try:
            while self._waiting and (self._edges < MOST_EDGES or self._waiting[0][0] == 0):
                detours, _, question, edge = heapq.heappop(self._waiting)
                edge[1] = (
                    self._opened[question] if question in self._opened else self._open(question, detours)
                )
        finally:
            for _, _, question, edge in self._waiting:
                edge[1] = self._opened.get(question, WINS_TOO)

    def _open(self, question: Question, detours: int) -> int:
        study = self.study
        moves, best = study.moves(question), study.fastest_turn(question)
        edges, onward = [], []
        for move in moves:
            result, _ = study.step(question, move)
            wins = study.wins(result)
            reply = study.best_reply(result) if wins else self._refutation(result)
            end = study.after(result, reply)
            target = FAILS if not wins else WON if end.is_over else WINS_TOO
            edges.append([*self.steps(question, (move,)), target, *self.steps(result, reply)])
            if target == WINS_TOO:
                # The same moves in another order are less of a detour than another way to win.
                detour = 0 if move == best[0] else 1 if move in best else 8
                onward.append((detours + detour, self._edges + len(edges), end, edges[-1]))
        self._edges += len(edges)
        for waiting in onward:
            heapq.heappush(self._waiting, waiting)
        self._opened[question] = len(self.tree.nodes)
        self.tree.nodes.append({"left": question.turns, "hint": moves.index(best[0]), "edges": edges})
        return self._opened[question]

    def _refutation(self, question: Question) -> Turn:
        """Where all that is left of the solver's turn is to close it, that is played first."""
        study, forced = self.study, self.study.moves(question) if question.attacking else []
        closer = (
            tuple(forced)
            if len(forced) == 1 and study.interpreter.step(question.state, forced[0]).ended_turn
            else ()
        )
        question = study.after(question, closer)
        return closer + study.best_reply(question) if question.turns > 0 else ()

    def _step(self, before: Question, move: Move, after: Question, stops: bool) -> PictureStep:
        study, old, new = self.study, self._picture(before.state), self._picture(after.state)
        changed = sorted(site for site in old.keys() | new.keys() if old.get(site) != new.get(site))
        growth = (after.state[index] - before.state[index] for index in scene.gauges(study.rules))
        return PictureStep(
            notation=study.rules.notation(move),
            player=study.rules.kinds[move.kind].player,
            sites=move.sites,
            closes=stops,
            tokens=tuple((site, new.get(site, -1)) for site in changed),
            counts=tuple((gauge, amount) for gauge, amount in enumerate(growth) if amount),
            result=Position(study.game, after.state).result or "",
        )

    def _picture(self, state: State) -> dict[int, int]:
        if state not in self._pictures:
            self._pictures[state] = tokens(Position(self.study.game, state))
        return self._pictures[state]
