"""A spec's rules as terms. A section or a field that is not named here makes the proof fail."""

from __future__ import annotations

import operator
import re
from typing import Any, NamedTuple

from hive_model.core import limits
from hive_model.proof.trusted.board import NOTHING, Board, applies
from hive_model.proof.trusted.expressions import (
    Definition,
    Scope,
    as_sort,
    condition,
    fixed,
    general_names,
    statements,
)
from hive_model.proof.trusted.flaws import Meter, need
from hive_model.proof.trusted.folding import FALSE, TRUE, const, equal, join, make, replaced, var
from hive_model.proof.trusted.terms import State, Term
from hive_model.spec.nodes import Node, match_name

RULE_SECTIONS = ["options", "board", "players", "teams", "regions", "state", "turn_state", "definitions"]
RULE_SECTIONS += ["moves", "turns", "wins", "draws", "ties", "position"]
_IDLE_SECTIONS = ["format", "name", "title", "lemmas", "properties", "themes", "teaching"]
_SORTS = {"sites": "set", "site": "set", "count": "int", "flag": "bool"}
_TIES: dict[str, Any] = {"first": operator.lt, "shared": lambda _, __: False, "draw": operator.ne}
"""Whether a win for one side, named by its first player, takes the win from another."""

MOVER, UNDERWAY = var("int", 0), var("bool", 1)
PARAMS = var("set", -1), var("set", -2)
"""The sites of a move."""

Update = dict[Term, Term]
"""New values of variables, all in terms of the old state."""


class Variable(NamedTuple):
    term: Term
    name: str
    player: str | None
    stored: bool
    fields: dict[str, Node]


class Kind(NamedTuple):
    """One of the spec's moves, for one player."""

    name: str
    player: int
    notation: list[str]
    """The text before, between and after its sites."""
    requirements: list[Term]
    effects: Update
    ends_turn: Term
    choices: list[Term]
    """For each of its sites in turn, those that meet the requirements which name no later one."""
    playable: Term


def sections_of(spec: Node) -> dict[str, Node]:
    spec.refuse_later_format(2, "spec")
    sections = spec.fields([*RULE_SECTIONS, *_IDLE_SECTIONS], what="a section that the checker knows")
    return dict.fromkeys(RULE_SECTIONS, NOTHING) | sections


class Rules:
    def __init__(self, sections: dict[str, Node], options: Node) -> None:
        declared = sections["options"].entries()
        chosen = options.fields(declared)
        self.options = {name: _option(node, chosen.get(name)) for name, node in declared.items()}
        self.defaults = {name: _option(node, None) for name, node in declared.items()}
        meter = Meter("steps to read the spec")
        scope = Scope(general_names(meter) | {"options": self.options, "underway": UNDERWAY}, {}, meter, {})
        self.board = Board(sections["board"], scope)
        self._scope, listed = scope.sharing(**self.board.functions()), sections["players"]
        self.players: tuple[str, ...] = tuple(
            self._scope.read(listed.value)
            if isinstance(listed.value, str)
            else map(Node.text, listed.words())
        )
        need(len(set(self.players)) == len(self.players) <= limits.PLAYERS, "the players are badly named")
        need(all(re.fullmatch(r"[a-z][\w-]*", p, re.ASCII) for p in self.players), "a player is badly named")
        self.sides: list[list[int]] = [[player] for player in range(len(self.players))]
        for node in sections["teams"].entries().values():
            team = node.fields(["players", "when"]) if isinstance(node.value, dict) else {"players": node}
            for member in (members := self._whose(team | {"by": team["players"]})):
                need(len(self.sides[member]) == 1, "a player is in two teams")
                self.sides[member] = members
        self.variables: list[Variable] = []
        self._declare(sections)
        self.kinds: list[Kind] = []
        moves = []
        for name, node in sections["moves"].entries().items():
            fields = node.fields(["by", "when", "notation", "ends_turn", "requires", "effects"])
            moves += [fields for _ in self._whose(fields)]
            self.kinds += [self._kind(name, player, fields) for player in self._whose(fields)]
            need(len(self.kinds) <= limits.MOVE_KINDS, "the spec has too many kinds of move")
        self.kinds = list(map(self._with_ending, self.kinds, moves))
        self.repetitions = 0
        self.won, self.finished = self._endings(sections)
        turns = sections["turns"].fields(["out", "stuck"])
        self.out = [
            self.about(p, turns["out"].text()) if "out" in turns else FALSE for p in range(len(self.players))
        ]
        stuck = turns.get("stuck", NOTHING).fields(["when", "effects"])
        self._stuck = stuck["effects"] if stuck and applies(stuck, self._scope) else None
        self.offers = [self._offer(first) for first in range(len(self.players))]
        """For each player: the turn goes to them, or on from there."""
        position = sections["position"].fields(["complete", "requires"])
        self.completion = self._effects(position.get("complete", NOTHING), self._scope)

    def _declare(self, sections: dict[str, Node]) -> None:
        names: dict[str, Any] = {"players": self.players}
        names["others"] = lambda player: tuple(other for other in self.players if other != player)
        if sections["teams"] is not NOTHING:
            names["allies"] = lambda player: tuple(
                self.players[p] for p in self.sides[self.players.index(player)]
            )
            names["opponents"] = lambda player: tuple(
                p for p in self.players if p not in names["allies"](player)
            )
        names |= {name: self.board.region(node) for name, node in sections["regions"].entries().items()}
        for section in ("state", "turn_state"):
            for name, node in sections[section].entries().items():
                fields = node.fields(["type", "per", "start", "default", "symbol", "owner"])
                sort, terms = _SORTS[fields["type"].choice(_SORTS, "a type")], {}
                each = "per" in fields and fields["per"].choice(["player"], "a value of `per`")
                for player in self.players if each else [None]:
                    terms[player] = var(sort, 2 + len(self.variables))
                    self.variables.append(Variable(terms[player], name, player, section == "state", fields))
                need(name.isidentifier() and len(self.variables) <= limits.VARIABLES, "the state is unfit")
                names[name] = terms.get(None, terms)
        for heading, node in sections["definitions"].entries().items():
            name, *params = re.findall(r"[^\s(),]+", heading)
            names[name] = Definition(params, node.text())
        self._scope = self._scope.sharing(**names)

    def _whose(self, fields: dict[str, Node]) -> list[int]:
        """The players that `by` names, which may include some who are not seated; none if `when` fails."""
        if not applies(fields, self._scope):
            return []
        if "by" not in fields:
            return list(range(len(self.players)))
        named = [match_name(word.text(), self.players) for word in fields["by"].words()]
        return [index for index, player in enumerate(self.players) if player in named]

    def scope(self, mover: int) -> Scope:
        def can_play(name: str) -> Term:
            return join("or", (kind.playable for kind in self.kinds if kind[:2] == (name, mover)))

        return self._scope.sharing(mover=self.players[mover], can_play=can_play)

    def about(self, player: int, text: str, **names: Term) -> Term:
        """A condition on `player`, whoever is to move."""
        found = FALSE
        for mover in range(len(self.players)):
            holds = condition(self.scope(mover).sharing(player=self.players[player], **names).read(text))
            found = make("if", equal(MOVER, const("int", mover)), holds, found) if mover else holds
        return found

    def value(self, variable: Variable, field: str, mover: int = 0) -> Term:
        """Its `default`, or its `start`, which falls back on that."""
        node = variable.fields.get(field) or variable.fields.get("default")
        scope = self.scope(mover).sharing(player=variable.player)
        return as_sort(scope.read(node.text()), variable.term.sort) if node else const(variable.term.sort, 0)

    def _effects(self, node: Node, scope: Scope) -> Update:
        for block in node.items():
            scope = scope.after(statements(block.text()), {v.name for v in self.variables if v.fields})
        values = {
            v.term: scope.shared[v.name] if v.player is None else scope.shared[v.name][v.player]
            for v in self.variables
            if v.fields
        }
        return {old: new for old, new in values.items() if new is not old}

    def _kind(self, name: str, player: int, fields: dict[str, Node]) -> Kind:
        pieces = re.split(r"\{(\w+)\}", " ".join(fields["notation"].text().split()))
        params = PARAMS[: len(pieces) // 2]
        scope = self.scope(player).binding(dict(zip(pieces[1::2], params, strict=True)))
        needs = []
        for node in fields.get("requires", NOTHING).entries().values():
            rule = node.fields(["when", "per", "holds", "else"])
            for inner in [scope.sharing(player=p) for p in self.players] if "per" in rule else [scope]:
                needs += [condition(inner.read(rule["holds"].text()))] if applies(rule, inner) else []
        early = join("and", (holds for holds in needs if -2 not in holds.free))
        late = join("and", (holds for holds in needs if -2 in holds.free))
        # A choice has places of its own, so that it can stand inside a term about another move's sites.
        own = {PARAMS[0]: var("set", -3), PARAMS[1]: var("set", -4)}
        first = make("select", self.board.everywhere, replaced(early, own), value=-3)
        second = make("select", self.board.everywhere, replaced(late, own), value=-4)
        some = make("gather", first, second, value=-3) if len(params) == 2 else first
        effects = self._effects(fields.get("effects", NOTHING), scope)
        choices, playable = [first, second][: len(params)], make("any", some) if params else early
        return Kind(name, player, pieces[::2], needs, effects, TRUE, choices, playable)

    def _with_ending(self, kind: Kind, fields: dict[str, Node]) -> Kind:
        ends, node = TRUE, fields.get("ends_turn")
        if node and node.is_flag:
            ends = const("bool", node.flag())
        elif node:
            scope, names = self.scope(kind.player), re.findall(r"\{(\w+)\}", fields["notation"].text())
            if "after" not in scope.shared:
                scope = scope.binding(
                    {"after": lambda value: replaced(value, kind.effects | {UNDERWAY: TRUE})}
                )
            ends = condition(scope.binding(dict(zip(names, PARAMS, strict=False))).read(node.text()))
        return kind._replace(ends_turn=ends, effects=kind.effects | {UNDERWAY: make("not", ends)})

    def _endings(self, sections: dict[str, Node]) -> tuple[list[Term], Term]:
        """For each player that their side has won, and that the game is finished."""
        ways = [node.fields(["by", "when", "holds"]) for node in sections["wins"].entries().values()]
        meets = {
            side[0]: join(
                "or", (self.about(p, w["holds"].text()) for w in ways for p in self._whose(w) if p in side)
            )
            for side in self.sides
        }
        ties = (
            "first" if sections["ties"] is NOTHING else sections["ties"].choice(_TIES, "a way to settle ties")
        )
        won = {
            leader: make(
                "and", met, make("not", join("or", (meets[p] for p in meets if _TIES[ties](p, leader))))
            )
            for leader, met in meets.items()
        }
        draws, times = [], []
        for node in sections["draws"].entries().values():
            if applies(draw := node.fields(["when", "holds", "repetitions"]), self._scope):
                draws += [self.about(0, draw["holds"].text())] if "holds" in draw else []
                times += (
                    [fixed(self._scope.read(draw["repetitions"].text()))] if "repetitions" in draw else []
                )
        if times:
            self.repetitions = min(times)
            draws.append(var("bool", 2 + len(self.variables)))
            self.variables.append(Variable(draws[-1], "drawn-by-repetition", None, False, {}))
        return [won[side[0]] for side in self.sides], join("or", [*meets.values(), *draws])

    def bar(self, states: list[State]) -> None:
        """A turn that would begin in one of these states is a draw by repetition."""
        written = [MOVER, *(variable.term for variable in self.variables if variable.stored)]
        for offer in self.offers if states else ():
            each = (
                [equal(offer.get(v, v), const(v.sort, state[v.value])) for v in written] for state in states
            )
            offer[self.variables[-1].term] = join("or", (join("and", same) for same in each))

    def can_move(self, player: int) -> Term:
        kinds = sorted((kind for kind in self.kinds if kind.player == player), key=lambda k: len(k.choices))
        return join("or", (kind.playable for kind in kinds))

    def _offer(self, first: int) -> Update:
        """The first player from `first` on who is neither out nor stuck takes the turn.

        Failing that the first who is only stuck does, and failing that the last.
        """
        state: Update = {}
        offers, last_resorts, taken = [], [], FALSE
        for player in ((first + step) % len(self.players) for step in range(len(self.players))):
            fresh = {v.term: self.value(v, "start", player) for v in self.variables if not v.stored}
            fresh = {
                old: replaced(replaced(new, {MOVER: const("int", player)}), state)
                for old, new in fresh.items()
            } | {MOVER: const("int", player), UNDERWAY: FALSE}
            takes = make("not", replaced(self.out[player], state))
            if self._stuck is not None:
                moves = replaced(make("or", self.finished, self.can_move(player)), state | fresh)
                stuck = join("and", [make("not", taken), takes, make("not", moves)])
                effects = self._effects(self._stuck, self.scope(player))
                changes = {old: replaced(new, state | fresh) for old, new in effects.items()}
                stays = make("not", replaced(self.out[player], state | changes))
                last_resorts.append((make("and", takes, stays), fresh))
                state |= {old: make("if", stuck, new, state.get(old, old)) for old, new in changes.items()}
                takes = make("and", takes, moves)
            offers.append((takes, fresh))
            taken = make("or", taken, takes)
        turn = offers[-1][1]
        for takes, fresh in reversed(offers + last_resorts):
            turn = {old: make("if", takes, fresh[old], turn[old]) for old in turn}
        return state | turn

    def handover(self, player: int) -> Update:
        return self.offers[(player + 1) % len(self.players)]


def _option(declared: Node, chosen: Node | None) -> Any:
    fields = declared.fields(["about", "default", "values", "some_of", "min", "max"])
    node = chosen or fields.get("default", NOTHING)
    words = [word.text() for word in fields.get("some_of", fields.get("values", NOTHING)).words()]
    if "some_of" in fields:
        picked = [word.choice(words, "a value of this option") for word in node.words()]
        return tuple(word for word in words if word in picked)
    if not all(word.isdecimal() for word in words):
        return node.choice(words, "a value of this option")
    if words or "min" in fields or "max" in fields or fields["default"].text().isdecimal():
        return const("int", node.integer())
    return const("bool", node.flag())
