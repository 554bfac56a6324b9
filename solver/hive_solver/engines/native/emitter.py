"""What the functions compiled from the rules share: their prologue, and the loops over moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from hive_model.core import build, limits
from hive_model.core.ir import Expr, Sort
from hive_model.core.rules import Rules
from hive_solver.engines.native.analysis import HAS_MOVE, Analysis, MoveCase
from hive_solver.engines.native.assembly import Function, Module
from hive_solver.engines.native.bitboards import Bitboards
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.kernels.protocol import DRAWN, OVERFLOWED, SHARERS, WINNER
from hive_solver.engines.native.layout import CASE_BITS, TAKES, StateLayout
from hive_solver.engines.native.lowering import Target, Values
from hive_solver.engines.native.packing import Packing


class Emitter:
    def __init__(self, rules: Rules, module: Module, has_pext: bool, extras: Extras) -> None:
        self.rules, self.module, self.extras = rules, module, extras
        self.layout = StateLayout(rules)
        self.target = Target(
            self.layout, Bitboards(module, self.layout.set_bits, has_pext), rules.board.everywhere
        )
        self.analysis, self.packing = Analysis(rules), Packing(rules, self.layout)
        self.sets, self.players = self.layout.kind(Sort.SET), len(rules.players)
        self.counts = [index for index, variable in enumerate(rules.variables) if variable.type == "count"]

    def constants(self) -> dict[str, int]:
        rules, plan = self.rules, self.extras.plan
        wide = rules.has_long_turns
        return {
            "PLAYERS": self.players,
            "STATE_WORDS": self.layout.words,
            "PACKED_WORDS": self.packing.words,
            "ENTRY_WORDS": self.packing.entry_words,
            "SET_WORDS": self.layout.set_words,
            "MOST_MOVES": rules.most_moves,
            "TAKES": TAKES,
            "WIDE": wide,
            "SEES_LAST_TURN": not wide and not self.counts and self.analysis.sees_every_quick_win,
            "SHARES_WINS": rules.shares_wins,
            "KEY_WORDS": self.extras.key_words,
            "PLANNED": plan is not None,
            "PLAN_WIDTH": plan.width if plan else 0,
        }

    def begin(self, name: str, arity: int, traits: str = "") -> tuple[Function, Values]:
        """A function whose first argument is the address of a state."""
        f = self.module.function(name, ["i64"] * arity, traits=traits)
        return f, Values(f, self.target, self.layout.load(f, f.args[0]))

    def each_player(self, f: Function, values: Values, player: str) -> Iterator[tuple[int, Values]]:
        for index in f.switch(player, self.players):
            yield index, values.inner()

    def give_condition(self, f: Function, values: Values, player: str, conditions: Sequence[Expr]) -> None:
        for index, inner in self.each_player(f, values, player):
            f.give(f.resize(inner[conditions[index]], "i1", "i64"))

    def each_end(self, values: Values, player: int, visit: Callable[[MoveCase, Values, str], None]) -> None:
        """Visits each case with all sites but the last bound, and the set of choices for the last.

        A move without sites comes as a set of one choice.
        """
        f, kind = values.f, self.sets
        cases = self.analysis.cases_of(player)
        found = {case.number >> CASE_BITS: f.slot(kind, 0) for case in cases}

        def offer(case: MoveCase, inner: Values, ends: str) -> None:
            f.update(found[case.number >> CASE_BITS], "or", kind, ends)
            visit(case, inner, ends)

        for case in cases:
            if len(case.domains) == 2:
                with f.each_bit(kind, values[case.domains[0]], case.domains[0].single) as first:
                    inner = values.inner({case.kind.params[0]: first})
                    offer(case, inner, inner[case.domains[1]])
            elif case.domains:
                offer(case, values, values[case.domains[0]])
            else:
                had = {
                    HAS_MOVE + i: f.op("icmp ne", kind, f.load(kind, slot), 0) for i, slot in found.items()
                }
                offer(case, values, f.resize(values.inner(variables=had)[case.playable], "i1", kind))

    def each_move(
        self,
        values: Values,
        player: int,
        visit: Callable[[MoveCase, Values], None],
        skipped: Mapping[MoveCase, Expr] | None = None,
        only: MoveCase | None = None,
    ) -> None:
        """`skipped` has, for some cases, last sites to leave out; `only` leaves out all other cases."""

        def each(case: MoveCase, outer: Values, ends: str) -> None:
            if only and case is not only:
                return
            if skipped and case in skipped:
                ends = outer[build.diff(case.domains[-1], skipped[case])]
            with values.f.each_bit(self.sets, ends, not case.domains) as last:
                visit(case, outer.inner(dict.fromkeys(case.kind.params[-1:], last)))

        self.each_end(values, player, each)

    def each_case(self, f: Function, values: Values, move: str) -> Iterator[tuple[MoveCase, Values]]:
        """A block for each case that the move's code may name, with its sites bound."""
        bits, cases = self.layout.site_bits, {case.number: case for case in self.analysis.cases}
        places = [
            f.op("and", "i64", f.op("lshr", "i64", move, shift), (1 << bits) - 1) for shift in (bits, 0)
        ]
        sites = [f.op("shl", self.sets, 1, f.resize(place, "i64", self.sets)) for place in places]
        number = f.op("lshr", "i64", f.op("and", "i64", move, (1 << TAKES) - 1), 2 * bits)
        for index in f.switch(number, max(cases, default=0) + 1):
            if index in cases:
                yield cases[index], values.inner(dict(zip(cases[index].kind.params, sites, strict=False)))

    def winner_code(self, values: Values, endings: Sequence[Expr]) -> str:
        """What `winner` returns, from each player's win and then the draw."""
        code = build.ite(endings[-1], build.number(DRAWN), build.number(0))
        for player in reversed(self.rules.leaders):
            code = build.ite(endings[player], build.number(player + 1), code)
        for player in range(self.players if self.rules.shares_wins else 0):
            code = build.add(
                code, build.ite(endings[player], build.number(1 << SHARERS + player), build.number(0))
            )
        return values[code]

    def leader(self, f: Function, player: str) -> str:
        """The first member of the player's side."""
        if not self.rules.has_teams:
            return player
        leaders = sum(side[0] << 4 * index for index, side in enumerate(self.rules.sides))
        return f.op("and", "i64", f.op("lshr", "i64", leaders, f.op("shl", "i64", player, 2)), 15)

    def has_won(self, f: Function, result: str, player: str) -> str:
        if self.rules.shares_wins:
            return f.resize(f.op("lshr", "i64", result, f.op("add", "i64", player, SHARERS)), "i64", "i1")
        first = f.op("add", "i64", self.leader(f, player), 1)
        return f.op("icmp eq", "i64", f.op("and", "i64", result, WINNER), first)

    def check_counts(self, values: Values, changed: Sequence[int]) -> None:
        f = values.f
        for index in changed:
            if index in self.counts:
                shifted = f.op("add", "i64", values.variables[index], limits.COUNTER)
                with f.when(f.op("icmp ugt", "i64", shifted, 2 * limits.COUNTER)):
                    f.give(OVERFLOWED)
