"""Walking about in a puzzle's tree: what reports, themes and pages are built from.

Every choice made here depends on an engine's verdicts alone, never on the order in which it finds
things, so the same puzzle gives the same lines on every engine and in every run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from hive_model.game import Game
from hive_model.rules import MOVER, Move, State, Turn
from hive_solver.budget import Budget
from hive_solver.solve.engine import Engine


class Spot(NamedTuple):
    """A state, and how many of the attacker's turns are still to end."""

    state: State
    turns: int

    def within(self, turns: int) -> Spot:
        return Spot(self.state, turns)


class Listing(NamedTuple):
    ways: list[tuple[Turn, Spot]]
    complete: bool


def skipped(game: Game, state: State) -> State:
    """The turn handed on with nothing done in it, whether or not the rules allow that."""
    own = [(index, kind) for index, kind in enumerate(game.rules.kinds) if kind.player == state[MOVER]]
    closers = [index for index, kind in own if kind.ends_turn]
    # Where one bare move closes every turn, what it does belongs to the turn's end.
    if len(closers) == 1 < len(own) and not game.rules.kinds[closers[0]].params:
        return game.interpreter.play(state, Move(closers[0], ()))
    return game.interpreter.updated(state, game.rules.handover[state[MOVER]])


class Study:
    def __init__(self, game: Game, attacker: int, engine: Engine, budget: Budget | None = None) -> None:
        self.game, self.rules, self.interpreter = game, game.rules, game.interpreter
        self.attacker, self.engine, self.budget = attacker, engine, budget or Budget()
        self._verdicts: dict[Spot, bool] = {}
        self._children: dict[tuple[State, Move], State] = {}

    def moves(self, spot: Spot) -> list[Move]:
        self.budget.check()
        return sorted(self.engine.legal_moves(spot.state))

    def step(self, spot: Spot, move: Move) -> Spot:
        state = self._children.get((spot.state, move))
        if state is None:
            state = self._children[spot.state, move] = self.interpreter.play(spot.state, move)
        kind = self.rules.kinds[move.kind]
        return Spot(state, spot.turns - (kind.ends_turn and kind.player == self.attacker))

    def after(self, spot: Spot, moves: Iterable[Move]) -> Spot:
        for move in moves:
            spot = self.step(spot, move)
        return spot

    def attacking(self, spot: Spot) -> bool:
        return spot.state[MOVER] == self.attacker

    def over(self, spot: Spot) -> bool:
        """The game has ended, or the attacker is out of it."""
        interpreter = self.interpreter
        return interpreter.winner(spot.state) is not None or interpreter.is_out(spot.state, self.attacker)

    def closes(self, move: Move, result: Spot) -> bool:
        return self.rules.kinds[move.kind].ends_turn or self.interpreter.winner(result.state) is not None

    def wins(self, spot: Spot) -> bool:
        if spot.turns < 0:
            return self.interpreter.winner(spot.state) == self.attacker
        if spot not in self._verdicts:
            self._verdicts[spot] = self.engine.wins(spot.state, self.attacker, spot.turns, self.budget)
        return self._verdicts[spot]

    def least(self, spot: Spot) -> int | None:
        """The fewest turns that the attacker needs, if `spot.turns` are enough."""
        return next((turns for turns in range(spot.turns + 1) if self.wins(spot.within(turns))), None)

    def good_turns(self, spot: Spot, most: int) -> list[Turn]:
        """Up to `most` of `Engine.good_turns`. Only their number is the same on every engine."""
        return list(islice(self.engine.good_turns(spot.state, self.attacker, spot.turns, self.budget), most))

    def turns(self, spot: Spot, most: int) -> Listing:
        """The distinct ways to finish this turn, as far as `most` states go."""
        return self._list(spot, most, self.closes)

    def replies(self, spot: Spot, most: int) -> Listing:
        """The defenders' distinct ways to play until the attacker moves, as far as `most` states go."""
        return self._list(spot, most, lambda _, result: self.attacking(result) or self.over(result))

    def fastest_turn(self, spot: Spot) -> Turn:
        """One of the attacker's turns that win soonest, with no move that it can do without."""
        least = self.least(spot)
        if least is None:
            raise ValueError("the attacker does not win here")
        spot = spot.within(least)
        turn = self._first_turn(spot, self.wins)
        for index in reversed(range(len(turn) - 1)):
            if self.answers(spot, shorter := turn[:index] + turn[index + 1 :]):
                turn = shorter
        return turn

    def played(self, spot: Spot, turn: Turn) -> Spot | None:
        """Where the moves lead, if they are a legal turn here. A win cuts it short."""
        for move in turn:
            kind = self.rules.kinds[move.kind]
            if kind.player != spot.state[MOVER] or self.interpreter.broken(spot.state, move):
                return None
            spot = self.step(spot, move)
            if self.closes(move, spot):
                return spot
        return None

    def answers(self, spot: Spot, turn: Turn) -> bool:
        """Is this turn legal here, and does it win in time?"""
        result = None if self.over(spot) else self.played(spot, turn)
        return result is not None and self.wins(result)

    def short_turns(self, spot: Spot) -> list[tuple[Turn, Spot]]:
        """Each move, and another after it if the turn needs closing. Few, even where turns are many."""
        ways: list[tuple[Turn, Spot]] = []
        for move in self.moves(spot):
            result = self.step(spot, move)
            if self.closes(move, result):
                ways.append(((move,), result))
            elif closer := next((m for m in self.moves(result) if self.rules.kinds[m.kind].ends_turn), None):
                ways.append(((move, closer), self.step(result, closer)))
        return ways

    def taken(self, before: Spot, after: Spot, own: bool) -> int:
        """How many of the attacker's `own` things, or else of the others', have left the board."""
        return sum(
            before.state[index].bit_count() - after.state[index].bit_count()
            for index, variable in enumerate(self.rules.variables)
            if variable.symbol and (variable.owner == self.attacker) == own
        )

    def best_reply(self, spot: Spot) -> Turn:
        """The defenders' moves until the attacker's next: an escape, or else the longest defence."""
        moves: Turn = ()
        seen = set()
        while not self.attacking(spot) and not self.over(spot) and spot not in seen:
            seen.add(spot)
            turn = self._best_defence(spot)
            moves, spot = moves + turn, self.after(spot, turn)
        return moves

    def main_line(self, spot: Spot) -> Iterator[tuple[Spot, Turn, Spot]]:
        """Best play to the win: the attacker's turns and the replies, each between its two spots."""
        while not self.over(spot):
            turn = self.fastest_turn(spot) if self.attacking(spot) else self.best_reply(spot)
            result = self.after(spot, turn)
            yield spot, turn, result
            spot = result

    def unanswered(self, spot: Spot) -> Spot | None:
        """Where the attacker would stand if every defender did nothing, which the rules may not allow."""
        for _ in self.rules.players:
            if self.attacking(spot) or self.over(spot):
                break
            spot = self.skip(spot)
        return spot if self.attacking(spot) and not self.over(spot) else None

    def skip(self, spot: Spot) -> Spot:
        return Spot(skipped(self.game, spot.state), spot.turns)

    def written(self, moves: Iterable[Move]) -> list[str]:
        return [self.rules.notation(move) for move in moves]

    def _best_defence(self, spot: Spot) -> Turn:
        """Of the longest defences, one that meets the threat and leaves one answer, if any does."""
        least = self.least(spot)
        denied = spot if least is None else spot.within(least - 1)
        ways = self.short_turns(denied)
        ways.sort(key=lambda way: (not self.over(way[1]), -self.taken(spot, way[1], own=True), -len(way[0])))
        longest = (way for way in ways if not self.wins(way[1]))
        if least is None:
            choices = list(islice(longest, 1))
        else:
            choices = [(turn, result.within(least)) for turn, result in longest]
            idle = self.unanswered(spot.within(least))
            if idle is not None and self.wins(idle):
                threat = self.fastest_turn(idle)
                choices = [way for way in choices if not self.answers(way[1], threat)] or choices
        if not choices:
            longer = self._first_turn(denied, lambda result: not self.wins(result))
            return longer or self._first_turn(spot, lambda _: True)  # every turn may lose on the spot
        if least is None or not all(self.attacking(result) for _, result in choices):
            return choices[0][0]
        forcing = (turn for turn, result in choices if len(self.good_turns(result, 2)) == 1)
        return next(forcing, choices[0][0])

    def _first_turn(self, spot: Spot, keeps: Callable[[Spot], bool]) -> Turn:
        """The first turn all of whose steps `keeps` accepts; at each step, moves that close it come first."""
        stack: list[tuple[Turn, Spot]] = [((), spot)]
        seen = {spot}
        while stack:
            turn, here = stack.pop()
            if turn and not keeps(here):
                continue
            onward = []
            for move in self.moves(here):
                result = self.step(here, move)
                if self.closes(move, result):
                    if keeps(result):
                        return (*turn, move)
                elif result not in seen:
                    seen.add(result)
                    onward.append(((*turn, move), result))
            stack.extend(reversed(onward))
        return ()

    def _list(self, spot: Spot, most: int, stops: Callable[[Move, Spot], bool]) -> Listing:
        ways: list[tuple[Turn, Spot]] = []
        queue: list[tuple[Turn, Spot]] = [((), spot)]
        seen = {(spot.state, False)}
        for moves, here in queue:
            for move in self.moves(here):
                result = self.step(here, move)
                stopped = stops(move, result)
                if (result.state, stopped) not in seen:
                    if len(seen) > most:
                        return Listing(ways, complete=False)
                    seen.add((result.state, stopped))
                    (ways if stopped else queue).append(((*moves, move), result))
        return Listing(ways, complete=True)
