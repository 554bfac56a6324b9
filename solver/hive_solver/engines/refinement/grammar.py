"""What is known of the shape of a game's turns, whatever the position."""

from __future__ import annotations

from hive_model.core.rules import Rules
from hive_solver.engines.refinement.phases import Phase, find_phases, inner_kinds
from hive_solver.engines.refinement.trends import may_become_true
from hive_solver.runtime.budget import Budget
from hive_solver.sat.circuit import TRUE
from hive_solver.sat.lowering import Lowering
from hive_solver.sat.sites import Sites


class Grammar:
    def __init__(self, rules: Rules, backend: str) -> None:
        self.rules, self.backend = rules, backend
        self.endings = (*rules.wins, rules.draw, *rules.side_out)
        """What settles a question: each player's win, a draw, then the going out of each player's side."""
        finishes = (*rules.wins, rules.draw)
        # Going out with the turn's last move is not listed, since the next turn's start shows it.
        self.may_end_by_kind = [
            may_become_true(finishes if kind.ends_turn else self.endings, kind.effects)
            for kind in rules.kinds
        ]
        self.may_end_by_handover = [may_become_true(finishes, update) for update in rules.handover]
        self._phases: dict[int, list[Phase]] = {}
        self._quiet: dict[int, frozenset[int]] = {}
        self._always_moves: dict[int, bool] = {}

    def phases(self, player: int, rivals: frozenset[int], budget: Budget) -> list[Phase]:
        """The turn's phases. Moves are reordered only if none of them can give a rival the game."""
        if any(self.may_end_by_kind[kind] & rivals for kind in inner_kinds(self.rules, player)):
            return self.any_order(player)
        if player not in self._phases:
            self._phases[player] = find_phases(self.rules, player, self.backend, budget)
        return self._phases[player]

    def any_order(self, player: int) -> list[Phase]:
        kinds = inner_kinds(self.rules, player)
        return [Phase(kinds)] if kinds else []

    def quiet(self, index: int) -> frozenset[int]:
        """The variables that a kind's effects leave alone when its parameters hold no site."""
        if index not in self._quiet:
            kind, lowering = self.rules.kinds[index], Lowering(self.rules)
            before = lowering.any_state()
            after = lowering.assign(kind.effects, before, {name: Sites() for name in kind.params})
            self._quiet[index] = frozenset(
                v
                for v in kind.effects
                if kind.params and lowering.same(before.values[v], after.values[v]) == TRUE
            )
        return self._quiet[index]

    def always_moves(self, player: int) -> bool:
        """Whether constant folding alone shows that the player always has a legal move."""
        if player not in self._always_moves:
            lowering = Lowering(self.rules)
            self._always_moves[player] = lowering.can_move(lowering.any_state(), player) == TRUE
        return self._always_moves[player]
