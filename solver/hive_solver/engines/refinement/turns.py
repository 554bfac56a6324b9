"""Whole turns as constraints: one that the solver chooses, or a known one played in an unknown state."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, count, islice, takewhile

from hive_model.core import limits
from hive_model.core.rules import Turn
from hive_solver.engines.refinement import slots
from hive_solver.engines.refinement.grammar import Grammar
from hive_solver.engines.refinement.phases import Phase
from hive_solver.engines.refinement.replies import Reply, attempted
from hive_solver.engines.refinement.slots import Slot
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.circuit import FALSE, TRUE, Lit
from hive_solver.sat.lowering import Holds, Lowering, SymbolicState
from hive_solver.sat.solver import Solver

PROBE_CONFLICTS = 1000
"""For a question whose answer only makes a formula smaller."""
_LENGTHS_TO_TEST = (8, 16, 32)
"""Of a run of moves, for circles. Each test compares every two of its states."""


class SymbolicTurn:
    """A turn from a state in which `player` is to move and the game is not finished.

    Unless it is `exact`, a win for the mover's side is looked for only where the turn stops. That
    loses nothing: the mover may stop anywhere, and a turn that runs past such a win is won already.
    """

    def __init__(self, maker: TurnMaker, state: SymbolicState, player: int, exact: bool = False) -> None:
        self._lowering, self._grammar = maker.lowering, maker.grammar
        rules = maker.lowering.rules
        self._circuit, self._attacker, self._exact = (
            maker.lowering.circuit,
            rules.sides[maker.attacker][0],
            exact,
        )
        players, own = len(rules.players), frozenset([self._attacker])
        wins = sorted(rules.leaders, key=lambda leader: rules.shares_wins and leader not in own)
        self._endings = [*wins, players, players + 1 + self._attacker]
        """Those that bear on this question. Of several that come at once, the first counts."""
        self.player = player
        self.rivals = frozenset(self._endings) - own if rules.are_allies(player, self._attacker) else own
        """The endings that are bad for the mover's side."""
        self.state = state
        """After the moves so far. Once the turn is closed, it means something only if `goes_on`."""
        self.won, self.lost = FALSE, FALSE
        """The attacker's side has won; the game has ended otherwise, or that side is out inside the turn."""
        self.ended = FALSE
        self.slots: list[Slot] = []
        self._unjudged: frozenset[int] = frozenset()
        self._stops: list[tuple[Lit, SymbolicState]] = []

    @property
    def decided(self) -> Lit:
        return self._circuit.either(self.won, self.lost)

    @property
    def goes_on(self) -> Lit:
        """The turn has ended and the game has not."""
        return self._circuit.both(self.ended, -self.decided)

    @property
    def stuck(self) -> Lit:
        if self._grammar.always_moves(self.player):
            return FALSE
        unfinished, state = self._stops[0]
        return self._circuit.both(unfinished, -self._lowering.can_move(state, self.player))

    @property
    def may_move(self) -> Lit:
        return -self.decided if self._exact else TRUE

    def read(self, holds: Holds) -> Turn:
        return tuple(move for slot in self.slots for move in slot.read(holds))

    def stops_in(self, state: SymbolicState) -> Lit:
        same = self._lowering.same_state
        return self._circuit.any(
            self._circuit.both(when, same(stop, state)) for when, stop in self._stops if when != FALSE
        )

    def advance(self, after: SymbolicState, kinds: Iterable[int]) -> None:
        self.state = after
        self._unjudged = self._unjudged.union(*(self._grammar.may_end_by_kind[kind] for kind in kinds))
        if self._exact or self._unjudged & self.rivals:
            self._judge(TRUE)

    def close(self, ended: Lit, after: SymbolicState, kinds: Iterable[int]) -> None:
        """`after` is the state that the ending move's effects give, if one is made."""
        self._judge(TRUE)
        self.ended = ended
        self._stops.append((-ended, self.state))
        if ended == FALSE:
            return
        self.state = after
        self._unjudged = frozenset().union(*(self._grammar.may_end_by_kind[kind] for kind in kinds))
        self._judge(ended)
        if self._exact:
            self._stops.append((self._circuit.both(ended, self.decided), after))
        handed_over = self.goes_on
        self.state = self._lowering.assign(self._lowering.rules.handover[self.player], after)
        self._unjudged = self._grammar.may_end_by_handover[self.player]
        self._judge(ended)
        self._stops.append((handed_over, self.state))

    def _judge(self, condition: Lit) -> None:
        circuit = self._circuit
        for ending in filter(self._unjudged.__contains__, self._endings):
            comes = circuit.both(condition, self._lowering.truth(self._grammar.endings[ending], self.state))
            if ending == self._attacker:
                self.won = circuit.either(self.won, circuit.both(comes, -self.lost))
            else:
                self.lost = circuit.either(self.lost, circuit.both(comes, -self.won))
        self._unjudged = frozenset()


class TurnMaker:
    def __init__(self, lowering: Lowering, grammar: Grammar, attacker: int, budget: Budget) -> None:
        self.lowering, self.grammar, self.attacker, self._budget = lowering, grammar, attacker, budget
        self._prober = Solver(lowering.circuit, grammar.backend)
        self.was_rough = False
        self._lengths: dict[tuple[int, ...], int] = {}

    def chosen(
        self, state: SymbolicState, player: int, exact: bool = False, rough: bool = False
    ) -> SymbolicTurn:
        """Any turn of the player's. An `exact` one has every order of its moves too.

        A `rough` one is far smaller, and may do things that no turn does.
        """
        turn = SymbolicTurn(self, state, player, exact)
        grammar = self.grammar
        for phase in (
            grammar.any_order(player) if exact else grammar.phases(player, turn.rivals, self._budget)
        ):
            if phase.fused and phase.steady:
                self._fill(turn, slots.whole_run(self.lowering, turn.state, phase.kinds[0], phase.steady))
            elif rough and phase.strides is not None and (needs := self._room(turn.state, phase)):
                self._fill(turn, slots.outline(self.lowering, turn.state, phase, needs))
                self.was_rough = True
            else:
                self._unroll(turn, phase)
        kinds = [
            i for i, kind in enumerate(self.lowering.rules.kinds) if kind.player == player and kind.ends_turn
        ]
        last = slots.one_move(self.lowering, self.grammar, turn.state, kinds, turn.may_move, last=True)
        turn.slots.append(last)
        turn.close(last.filled, last.after, [move.kind for move in last.moves])
        return turn

    def replayed(self, state: SymbolicState, player: int, reply: Reply) -> SymbolicTurn:
        """The moves, less those that are illegal when their time comes. It may fail to end."""
        lowering, turn = self.lowering, SymbolicTurn(self, state, player)
        for intent in reply:
            move = attempted(lowering, turn.state, intent)
            kind, legal = lowering.rules.kinds[move.kind], move.made
            if legal == FALSE:
                continue
            after = lowering.assign(kind.effects, turn.state, move.params)
            if kind.ends_turn:
                turn.close(legal, after, [move.kind])
                return turn
            turn.advance(lowering.merge(legal, after, turn.state), [move.kind])
        turn.close(FALSE, turn.state, [])
        return turn

    def _fill(self, turn: SymbolicTurn, slot: Slot) -> None:
        turn.slots.append(slot)
        turn.advance(slot.after, [move.kind for move in slot.moves])

    def _unroll(self, turn: SymbolicTurn, phase: Phase) -> None:
        """Add slots until it is proved that no run of these moves is longer."""
        length, previous = self._longest(turn.state, phase), None
        visited = [turn.state]
        for made in count() if length is None else range(length):
            self._budget.check()
            allowed = self.lowering.circuit.both(turn.may_move, previous.filled if previous else TRUE)
            slot = slots.one_move(self.lowering, self.grammar, turn.state, phase.kinds, allowed)
            if slot.filled == FALSE or (length is None and not self._prober.solve(self._budget, slot.filled)):
                return
            visited.append(slot.after)
            if length is None and made in _LENGTHS_TO_TEST and self._must_circle(turn, slot, visited):
                return
            if made == limits.MOVES_IN_A_TURN:
                raise LimitError(f"a turn can run past the limit of {limits.MOVES_IN_A_TURN} moves")
            if phase.rising and previous:
                slots.keep_rising(self.lowering, previous, slot)
            self._fill(turn, slot)
            previous = slot

    def _must_circle(self, turn: SymbolicTurn, last: Slot, visited: list[SymbolicState]) -> bool:
        """Every run of the attacker's that is so long repeats a state, and so a shorter one does as much.

        Not so for a defender, whom the circle saves.
        """
        if not self.lowering.rules.are_allies(turn.player, self.attacker):
            return False
        differ = (-self.lowering.same_state(*pair) for pair in combinations(visited, 2))
        return self._prober.attempt(self._budget, PROBE_CONFLICTS, last.filled, *differ) is False

    def _room(self, state: SymbolicState, phase: Phase) -> list[Lit] | None:
        """What each move of a run needs, if what the run uses up bounds its length."""
        if phase.steady is None:
            return None
        room = takewhile(FALSE.__ne__, slots.room(self.lowering, state, phase.steady))
        needs = list(islice(room, limits.MOVES_IN_A_TURN + 1))
        return needs if len(needs) <= limits.MOVES_IN_A_TURN else None

    def _longest(self, state: SymbolicState, phase: Phase) -> int | None:
        needs = self._room(state, phase)
        if needs is None or not self.lowering.rules.kinds[phase.kinds[0]].params:
            return None if needs is None else len(needs)
        # Interval arithmetic overrates what earlier turns can bring, and these slots are large.
        length = max(needs.count(TRUE), self._lengths.get(phase.kinds, 0))
        while (
            length < len(needs)
            and self._prober.attempt(self._budget, PROBE_CONFLICTS, needs[length]) is not False
        ):
            length += 1
        self._lengths[phase.kinds] = length
        return min(length, len(needs))
