"""The formula which says that some line of play escapes a tree of replies.

A tree is a list of nodes, of which any one may do the job. A node is for the turn of one player, `by`:
either `play`, the strategy's own attempts, or `most`, any turn of the other side in so many moves.
The formula may allow the other side more than the rules do, and never less.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from hive_model.core import limits
from hive_model.proof.trusted.circuit import NO, YES
from hive_model.proof.trusted.encoding import Encoding, Place, Sites, at_least, constant, site
from hive_model.proof.trusted.flaws import Meter, field, need
from hive_model.proof.trusted.folding import FALSE, TRUE
from hive_model.proof.trusted.goal import Goal
from hive_model.proof.trusted.rules import Kind, Update
from hive_model.proof.trusted.terms import State, Term

REPLIES = "#replies"
"""Marks a node for a turn that is too wide to list. No move is written with `#`."""


class Slot(NamedTuple):
    """At most one move: for each kind whether it is made, and its sites."""

    made: dict[int, int]
    sites: dict[int, Sites]


class Turn(NamedTuple):
    after: Place
    ended: int
    escapes: int
    """The strategy has failed within this turn."""
    slots: list[Slot]


class Escape(Encoding):
    def __init__(self, goal: Goal, state: State, work: Meter | None = None) -> None:
        super().__init__(work)
        self._goal, self._rules = goal, goal.play.rules
        sorts = ["int", "bool", *(variable.term.sort for variable in self._rules.variables)]
        self.start = Place([constant(sort, int(value)) for sort, value in zip(sorts, state, strict=True)])

    def holds(self, term: Term, at: Place) -> int:
        return int(self.value(term, at, {}))

    def escapes(self, tree: Any, at: Place, turns: float) -> int:
        """The strategy fails from the start of the tree's turn."""
        goal, c = self._goal, self.circuit
        need(isinstance(tree, list), "a tree of replies is not a list")
        fails = self.holds(goal.failed(turns), at)
        open_ = -self.holds(goal.settled(turns), at)
        branches = [self._branch(node, at, turns) for node in tree] if open_ != NO else []
        return c.either(fails, c.all([open_, -self.holds(goal.hopeless(turns), at), *branches]))

    def _branch(self, node: Any, at: Place, turns: float) -> int:
        c, goal = self.circuit, self._goal
        player = self._rules.players.index(field(node, "by", str))
        turn, left = self.turn(node, player, at), turns - goal.counts(player)
        later = self.escapes(field(node, "then", list, []), turn.after, left)
        moving = c.both(at_least(at.values[0], player), -at_least(at.values[0], player + 1))
        return c.any([-moving, turn.escapes, c.both(turn.ended, later)])

    def turn(self, node: Any, player: int, at: Place) -> Turn:
        need(("play" in node) == self._goal.plays(player), "a tree of replies moves for the wrong side")
        turn = self._reply(node, player, at) if "play" in node else self._any_turn(node, player, at)
        for group in turn.after.groups.values():
            if field(node, "witness", bool, False):
                self.demand_witness(group)
            for seed in field(node, "seeds", list, []):
                self.admit_witness(group, self._rules.board.names.index(seed))
        return turn

    def _reply(self, node: Any, player: int, at: Place) -> Turn:
        """Each attempt lists moves of one kind, and the first that is legal is made, if any is."""
        c, goal, ended = self.circuit, self._goal, NO
        for attempt in field(node, "play", list):
            going = c.both(-ended, -self.holds(goal.over, at))
            moves = [goal.play.parsed(player, text) for text in attempt]
            need(len({move[0] for move in moves}) == 1, "an attempt must list moves of one kind")
            kind, made = self._rules.kinds[moves[0][0]], []
            for move in moves:
                legal = self._legal(kind, at, {-i: site(s) for i, s in enumerate(move[1:], 1)})
                made.append(c.both(going, legal))
                going = c.both(going, -legal)
            places = range(1, len(moves[0]))
            sites = {-i: self._some(zip((move[i] for move in moves), made, strict=True)) for i in places}
            for i in places:  # a site that all the moves share is as good as fixed
                shared = len({move[i] for move in moves}) == 1
                sites[-i] = site(moves[0][i]) if shared else Sites(sites[-i].has, one=True)
            at, ends = self._after(Slot({moves[0][0]: c.any(made)}, sites), at)
            ended = c.either(ended, ends)
        unfinished = c.either(-self.holds(goal.over, at), self.holds(goal.failed(1), at))
        return Turn(self._handed_over(player, at, ended), ended, c.both(-ended, unfinished), [])

    def _any_turn(self, node: Any, player: int, at: Place) -> Turn:
        """Up to `most` moves that do not end the turn, and then one that does, or none."""
        c, goal, most = self.circuit, self._goal, field(node, "most", int)
        need(0 <= most <= limits.MOVES_IN_A_TURN, "a turn is given too many moves")
        kinds = {index: kind for index, kind in enumerate(self._rules.kinds) if kind.player == player}
        inner = [index for index, kind in kinds.items() if kind.ends_turn is not TRUE]
        slots, busy = [], YES
        for _ in range(most):
            slots.append(self._slot(inner, at, busy, ending=False))
            busy, at = c.any(slots[-1].made.values()), self._after(slots[-1], at)[0]
        for place in (-1, -2):
            # Each slot chooses one site at most. Stating the total spares a pigeonhole proof.
            touched = self._some(pair for slot in slots for pair in slot.sites[place].has.items())
            c.facts.append(-at_least(self.count(touched), most + 1))
        longer = self._slot(inner, at, busy, ending=False)
        stuck = -self.holds(self._rules.can_move(player), at) if goal.winning else NO
        last = self._slot(
            [i for i, kind in kinds.items() if kind.ends_turn is not FALSE], at, YES, ending=True
        )
        at, ended = self._after(last, at)
        stopped = c.either(self.holds(goal.failed(1), at), c.both(stuck, -self.holds(goal.over, at)))
        escapes = c.either(c.any(longer.made.values()), c.both(-ended, stopped))
        return Turn(self._handed_over(player, at, ended), ended, escapes, [*slots, longer, last])

    def _slot(self, indices: list[int], at: Place, allowed: int, ending: bool) -> Slot:
        c, kinds = self.circuit, {index: self._rules.kinds[index] for index in indices}
        firsts = {i: self.value(kind.choices[0], at, {}).has for i, kind in kinds.items() if kind.choices}
        seconds = range(len(self._rules.board.names)) if any(k.choices[1:] for k in kinds.values()) else ()
        sites = {
            -1: Sites(c.at_most_one(sorted({s for has in firsts.values() for s in has})), one=True),
            -2: Sites(c.at_most_one(seconds), one=True),
        }
        made = {}
        for index, chosen in c.at_most_one(indices).items():
            kind = kinds[index]
            named = [c.any(sites[-i - 1].has.values()) for i in range(len(kind.choices))]
            ends = self.value(kind.ends_turn, at, sites)
            legal = c.all([allowed, *named, self._legal(kind, at, sites), ends if ending else -ends])
            c.facts.append(c.either(-chosen, legal))
            made[index] = NO if legal == NO else chosen
        return Slot(made, sites)

    def _legal(self, kind: Kind, at: Place, sites: dict[int, Sites]) -> int:
        legal = []
        for requirement in kind.requirements:
            legal.append(self.value(requirement, at, sites))
            if legal[-1] == NO:
                break
        return self.circuit.all(legal)

    def _after(self, slot: Slot, at: Place) -> tuple[Place, int]:
        """The position after the slot, and whether its move ends the turn."""
        values, ends = list(at.values), NO
        for index, made in slot.made.items():
            if made != NO:
                kind = self._rules.kinds[index]
                self._assign(values, made, kind.effects, at, slot.sites)
                ends = self.circuit.either(
                    ends, self.circuit.both(made, self.value(kind.ends_turn, at, slot.sites))
                )
        return Place(values, at), ends

    def _handed_over(self, player: int, at: Place, ended: int) -> Place:
        """Only of use where the turn has `ended`."""
        values = list(at.values)
        if ended != NO:
            self._assign(values, -self.holds(self._rules.finished, at), self._rules.handover(player), at, {})
        return Place(values, at)

    def _assign(
        self, values: list[Any], test: int, update: Update, at: Place, sites: dict[int, Sites]
    ) -> None:
        for variable, term in update.items():
            values[variable.value] = self.choice(test, self.value(term, at, sites), values[variable.value])


def formula(goal: Goal, state: State, turns: float, tree: Any, work: Meter | None = None) -> list[list[int]]:
    """Clauses that have a model if the tree of replies can fail."""
    escape = Escape(goal, state, work)
    return escape.circuit.formula(escape.escapes(tree, escape.start, turns))
