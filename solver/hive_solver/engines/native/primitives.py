"""Listing and making moves, as machine functions. kernels/machine.pyi says what each one does."""

from __future__ import annotations

from collections.abc import Mapping

from hive_model.core import build
from hive_model.core.ir import walk
from hive_model.core.rules import MOVER
from hive_solver.engines.native.analysis import MoveCase
from hive_solver.engines.native.emitter import Emitter
from hive_solver.engines.native.kernels.protocol import ENDED
from hive_solver.engines.native.layout import TAKES
from hive_solver.engines.native.lowering import Values

_MOST_INLINED_NODES = 40


def write_mover(e: Emitter) -> None:
    f, values = e.begin("mover", 1, "alwaysinline")
    f.give(values.variables[MOVER])


def write_winner(e: Emitter) -> None:
    f, values = e.begin("winner", 1)
    f.give(e.winner_code(values, e.analysis.endings))


def write_are_allies(e: Emitter) -> None:
    f = e.module.function("are_allies", ["i64"] * 2, traits="alwaysinline")
    f.give(f.resize(f.op("icmp eq", "i64", e.leader(f, f.args[0]), e.leader(f, f.args[1])), "i1", "i64"))


def write_has_won(e: Emitter) -> None:
    f = e.module.function("has_won", ["i64"] * 2, traits="alwaysinline")
    f.give(f.resize(e.has_won(f, f.args[0], f.args[1]), "i1", "i64"))


def write_is_out(e: Emitter) -> None:
    f, values = e.begin("is_out", 2, "alwaysinline")
    e.give_condition(f, values, f.args[1], e.rules.side_out)


def write_pack(e: Emitter) -> None:
    f, values = e.begin("pack", 2, "alwaysinline")
    f.give(e.packing.pack(f, values.variables, f.args[1]))


def write_generate(e: Emitter) -> None:
    f, values = e.begin("generate", 2)
    out, length, bits = f.pointer(f.args[1]), f.slot("i64", 0), e.layout.site_bits

    def append(case: MoveCase, inner: Values) -> None:
        code = f.select(
            inner[case.takes], "i64", case.number << 2 * bits | 1 << TAKES, case.number << 2 * bits
        )
        for name, shift in zip(case.kind.params, (bits, 0), strict=False):
            code = f.op("or", "i64", code, f.op("shl", "i64", f.lowest(e.sets, inner.params[name]), shift))
        f.store("i64", code, out, f.load("i64", length))
        f.update(length, "add", "i64", 1)

    for player, inner in e.each_player(f, values, values.variables[MOVER]):
        e.each_move(inner, player, append)
        f.give(f.load("i64", length))


def write_count_moves(e: Emitter) -> None:
    f, values = e.begin("count_moves", 1, "alwaysinline")
    total = f.slot("i64", 0)
    for player, inner in e.each_player(f, values, values.variables[MOVER]):
        e.each_end(
            inner,
            player,
            lambda _, __, ends: f.update(total, "add", "i64", f.population(e.sets, ends)),
        )
        f.give(f.load("i64", total))


def write_play(e: Emitter) -> None:
    f, values = e.begin("play", 3, "" if e.counts else "alwaysinline")
    source = f.args[0], values.variables
    for case, inner in e.each_case(f, values, f.args[1]):
        after, winner = inner.after(case.effects), e.winner_code(inner, case.endings)
        e.check_counts(after, list(case.effects))
        if case.kind.ends_turn:
            with f.when(f.op("icmp eq", "i64", winner, 0)):
                if len(list(walk(e.rules.handover[case.kind.player].values()))) > _MOST_INLINED_NODES:
                    e.layout.store(f, after.variables, f.args[2], source)
                    f.give(f.call(_handover(e, case.kind.player), "i64", f"i64 {f.args[2]}"))
                else:
                    _hand_over(e, after.inner(), case.kind.player, f.args[2], source)
        e.layout.store(f, after.variables, f.args[2], source)
        f.give(f.op("or", "i64", winner, ENDED * case.kind.ends_turn))


def _handover(e: Emitter, player: int) -> str:
    """The name of a function that passes the turn on, in place."""
    name = f"handover{player}"
    if name not in e.module:
        f, values = e.begin(name, 1, "noinline")
        _hand_over(e, values, player, f.args[0], (f.args[0], values.variables))
    return name


def _hand_over(
    e: Emitter, values: Values, player: int, out: str, source: tuple[str, Mapping[int, str]]
) -> None:
    f, handover = values.f, e.rules.handover[player]
    handed = values.after(handover)
    e.check_counts(handed, list(handover))
    winner = e.winner_code(handed, e.analysis.endings) if e.analysis.handover_can_finish[player] else "0"
    e.layout.store(f, handed.variables, out, source)
    f.give(f.op("or", "i64", winner, ENDED))


def write_is_legal(e: Emitter) -> None:
    f, values = e.begin("is_legal", 2, "alwaysinline")
    for case, inner in e.each_case(f, values, f.args[1]):
        sites = map(build.param, case.kind.params)
        fits = [build.any_(build.inter(*pair)) for pair in zip(sites, case.domains, strict=True)]
        own = build.equal(e.rules.variables[MOVER].expr, build.number(case.kind.player))
        f.give(f.resize(inner[build.and_(own, *(fits or [case.kind.playable]))], "i1", "i64"))
