"""Lookahead and move-ordering functions of the search. kernels/machine.pyi says what each does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from hive_model.core import build
from hive_model.core.ir import Op, Sort
from hive_model.core.rules import MOVER
from hive_model.files.plans import TURNS_LEFT
from hive_solver.engines.native.analysis import MoveCase
from hive_solver.engines.native.emitter import Emitter
from hive_solver.engines.native.kernels.protocol import LOSES, UNDECIDED, WINS
from hive_solver.engines.native.layout import CASE_BITS
from hive_solver.engines.native.lowering import Values
from hive_solver.engines.native.quiet_moves import REPLY_SITES, Refutation, refutations
from hive_solver.positions.nearness import goal_parts, part_quantity

_MOST_KINDS_OF_REPLY = 2
"""A third measured no faster."""


def write_can_win(e: Emitter) -> None:
    f, values = e.begin("can_win", 1, "alwaysinline")
    e.give_condition(f, values, values.variables[MOVER], e.analysis.quick_wins)


def write_threatens(e: Emitter) -> None:
    f, values = e.begin("threatens", 2, "alwaysinline")
    e.give_condition(f, values, f.args[1], e.analysis.quick_wins)


def write_hopeless(e: Emitter) -> None:
    f, values = e.begin("hopeless", 3)
    turns, lemmas = build.variable(TURNS_LEFT, Sort.INT), e.extras.lemmas() if e.extras.lemmas else ()
    for player, inner in e.each_player(f, values.inner(variables={TURNS_LEFT: f.args[2]}), f.args[1]):
        for lemma in sorted(lemmas, key=lambda lemma: lemma.turns):
            if lemma.player == player:
                with (
                    f.when(inner[build.at_most(turns, build.number(lemma.turns))]),
                    f.when(inner.inner()[lemma.holds]),
                ):
                    f.give(1)
        f.give(0)


def write_progress(e: Emitter) -> None:
    f, values = e.begin("progress", 2)
    for player, inner in e.each_player(f, values, f.args[1]):
        total = "0"
        for sign, part in goal_parts(e.rules.wins[player]):
            if part.op is Op.GROUP:
                amount = e.target.bitboards.largest_group(f, part.value[0], inner[part.args[0]])
            else:
                amount = inner[part_quantity(part)]
            total = f.op("add" if sign > 0 else "sub", "i64", total, amount)
        f.give(total)


def _replies(
    e: Emitter,
    values: Values,
    attacker: int,
    conclude: Callable[[object], None],
    only: MoveCase | None = None,
) -> None:
    """Tries the mover's replies until one is not met by a win at once. `conclude` must leave the block.

    If `only` one case is tried and all its moves lose, nothing is concluded.
    """
    f, side = values.f, e.rules.sides[attacker]
    any_reply = f.slot("i64", LOSES)

    def examine(case: MoveCase, inner: Values) -> None:
        winner, beaten = e.winner_code(inner, case.endings), f.label()
        f.store("i64", WINS, any_reply)
        with f.when(f.op("icmp ne", "i64", winner, 0)):
            with f.when(f.op("icmp ne", "i64", winner, side[0] + 1)):
                conclude(LOSES)
            f.leave(f"br label %{beaten}")
        after = inner.after(case.effects).after(e.rules.handover[case.kind.player])
        following = (case.kind.player + 1) % e.players
        with f.when(f.op("icmp ne", "i64", after.variables[MOVER], following)):
            conclude(UNDECIDED)
        with f.when(
            after[build.or_(e.rules.side_out[attacker], build.not_(e.analysis.quick_wins[following]))]
        ):
            conclude(LOSES)
        f.enter(beaten)

    # Only a defender just before one of the attacker's side is worth the code; the search takes the others.
    for last in sorted({(member - 1) % e.players for member in side} - set(side)):
        with f.when(f.op("icmp eq", "i64", values.variables[MOVER], last)):
            e.each_move(values.inner(), last, examine, only=only)
            if not only:
                conclude(f.load("i64", any_reply))
    if not only:
        conclude(UNDECIDED)


def write_replies_lose(e: Emitter) -> None:
    f, values = e.begin("replies_lose", 2, "noinline")
    if not e.constants()["SEES_LAST_TURN"]:
        f.give(UNDECIDED)
        return
    for attacker, inner in e.each_player(f, values, f.args[1]):
        _replies(e, inner, attacker, f.give)


def write_wins_in_two(e: Emitter) -> None:
    f, values = e.begin("wins_in_two", 1)
    if not e.constants()["SEES_LAST_TURN"] or e.players > 2:
        f.give(UNDECIDED)
        return
    if "replies_lose" not in e.module:
        write_replies_lose(e)
    for player, inner in e.each_player(f, values, values.variables[MOVER]):
        _attempts(e, inner, player, list(islice(refutations(e.analysis, player), _MOST_KINDS_OF_REPLY)))


def _attempts(
    e: Emitter, values: Values, attacker: int, found: Sequence[Refutation], is_fallback: bool = False
) -> None:
    """Tries the attacker's moves, except those that one safe reply refutes. It leaves the function.

    Where the first kind of reply has no safe one, a function for the next kind takes over.
    """
    f = values.f
    verdict, room = f.slot("i64", LOSES), f.scratch(e.layout.words)

    def attempt(case: MoveCase, inner: Values) -> None:
        tried = f.label()

        def conclude(result: object) -> None:
            with f.when(f.op("icmp eq", "i64", result, WINS)):
                f.give(WINS)
            f.update(verdict, "or", "i64", result)
            f.leave(f"br label %{tried}")

        with f.when(inner[build.not_(build.or_(*case.endings))]):
            after = inner.inner().after(case.effects).after(e.rules.handover[attacker])
            with f.when(after[build.not_(e.rules.out[attacker])]):
                if found:
                    # One kind of reply mostly refutes. Calling for the others keeps the code small.
                    if not is_fallback:
                        _replies(e, after.inner(), attacker, conclude, found[0].reply)
                    e.layout.store(f, after.variables, room)
                    conclude(f.call("replies_lose", "i64", f"i64 {room}", f"i64 {attacker}"))
                else:
                    _replies(e, after, attacker, conclude)
        f.enter(tried)

    def try_the_next_reply() -> None:
        if len(found) > 1:
            name = f"wins_in_two.{attacker}.{len(found)}"
            _attempts(e, e.begin(name, 1, "noinline")[1], attacker, found[1:], is_fallback=True)
            f.give(f.call(name, "i64", f"i64 {f.args[0]}"))

    if found:
        sites = _safe_reply(e, values, found[0], try_the_next_reply)
        e.each_move(values.inner(sites), attacker, attempt, found[0].refuted)
    else:
        e.each_move(values, attacker, attempt)
    f.give(f.load("i64", verdict))


def _safe_reply(e: Emitter, values: Values, found: Refutation, if_none: Callable[[], None]) -> dict[str, str]:
    """The sites of the first reply that would do if the attacker passed; failing that, any sites."""
    f, reply, chosen = values.f, found.reply, values.f.label()
    slots = [f.slot(e.sets, 1) for _ in REPLY_SITES]
    with f.each_bit(e.sets, values.inner()[reply.domains[0]], reply.domains[0].single) as first:
        inner = values.inner({reply.kind.params[0]: first})
        with f.each_bit(e.sets, inner[reply.domains[1]]) as last:
            for slot, site in zip(slots, (first, last), strict=True):
                f.store(e.sets, site, slot)
            with f.when(inner.inner(dict(zip(REPLY_SITES, (first, last), strict=True)))[found.is_safe]):
                f.leave(f"br label %{chosen}")
    if_none()
    f.enter(chosen)
    return {name: f.load(e.sets, slot) for name, slot in zip(REPLY_SITES, slots, strict=True)}


def write_plan_rank(e: Emitter) -> None:
    f, values = e.begin("plan_rank", 3)
    plan = e.extras.plan
    if plan is None:
        f.give(0)
        return
    for case, inner in e.each_case(f, values.inner(variables={TURNS_LEFT: f.args[2]}), f.args[1]):
        f.give(inner[plan.ranks.get(case.number >> CASE_BITS, build.number(-1))])


def write_touches_goal(e: Emitter) -> None:
    f, values = e.begin("touches_goal", 3, "alwaysinline")
    other = e.layout.load(f, f.args[1])
    for player, _ in e.each_player(f, values, f.args[2]):
        for index in sorted(e.rules.wins[player].vars):
            kind = e.layout.kind(e.rules.variables[index].sort)
            with f.when(f.op("icmp ne", kind, values.variables[index], other[index])):
                f.give(1)
        f.give(0)
