"""The guide's features and network as machine functions. kernels/machine.pyi says what each one does."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from hive_model.core import build
from hive_model.core.board import Routes, members, set_of
from hive_model.core.ir import Expr, Op
from hive_model.core.rules import Rules
from hive_solver.engines.guide.features import LARGEST_GROUP, Features, goal_scale, is_race
from hive_solver.engines.guide.kernels.protocol import FIRST_LAYER, MOST_FEATURES, ONE, OUTPUTS, SECOND_LAYER
from hive_solver.engines.native.assembly import Function
from hive_solver.engines.native.emitter import Emitter
from hive_solver.engines.native.layout import CASE_BITS, TAKES
from hive_solver.engines.native.lowering import Values
from hive_solver.lemmas.placement import fills_seem_to_decide
from hive_solver.positions.nearness import part_quantity

_SUMS = f"<{FIRST_LAYER} x i32>"
_CHUNK = 64
"""Features compared in one instruction."""


def write_write_features(e: Emitter) -> None:
    f, values = e.begin("write_features", 2, "noinline")
    features, out = Features(e.rules), f.pointer(f.args[1])
    groups = {
        LARGEST_GROUP + index: _largest_group(e, f, group.value[0], values[group.args[0]])
        for index, group in enumerate(features.groups)
    }
    values = values.inner(variables=groups)
    for index in range(-(-len(features.values) // _CHUNK) * _CHUNK):
        value = values[features.values[index]] if index < len(features.values) else "0"
        for name, bound in (("smin", 127), ("smax", -128)):
            value = f.call(f"llvm.{name}.i64", "i64", f"i64 {value}", f"i64 {bound}")
        f.store("i8", f.resize(value, "i64", "i8"), out, index)
    f.give(0)


def _largest_group(e: Emitter, f: Function, routes: Routes, sites: str) -> str:
    kind = e.sets
    rest, best = f.slot(kind, sites), f.slot(kind, 0)

    def is_larger(sites: str) -> str:
        return f.op("icmp ugt", "i64", f.population(kind, sites), f.population(kind, f.load(kind, best)))

    with f.repeat(lambda: is_larger(f.load(kind, rest))):
        left = f.load(kind, rest)
        group = e.target.bitboards.flood(f, routes, f.op("and", kind, left, f.op("sub", kind, 0, left)), left)
        f.store(kind, f.select(is_larger(group), kind, group, f.load(kind, best)), best)
        f.update(rest, "xor", kind, group)
    return f.load(kind, best)


def write_evaluate(e: Emitter) -> None:
    """Only the features that differ from the last call's are added to the first layer, as in NNUE."""
    f = e.module.function("evaluate", ["i64"] * 4, traits='noinline "min-legal-vector-width"="512"')
    network, memo, outputs = map(f.pointer, f.args[1:])
    fresh, sums = _features(e, f), f.slot(_SUMS)
    _store(f, _SUMS, _load(f, _SUMS, memo, MOST_FEATURES), sums, 0)
    for first in range(0, len(Features(e.rules).values), _CHUNK):
        chunk = f"<{_CHUNK} x i8>"
        new = _load(f, chunk, fresh, first)
        differs = f.op("icmp ne", chunk, new, _load(f, chunk, memo, first))
        with f.each_bit("i64", f.let(f"bitcast <{_CHUNK} x i1> {differs} to i64")) as bit:
            index = f.op("add", "i64", f.lowest("i64", bit), first)
            now, before = (f.let(f"sext i8 {f.load('i8', at, index)} to i32") for at in (fresh, memo))
            row = _load(f, _SUMS, network, f.op("mul", "i64", index, 4 * FIRST_LAYER))
            change = f.op("mul", _SUMS, row, _splat(f, FIRST_LAYER, "i32", f.op("sub", "i32", now, before)))
            _store(f, _SUMS, f.op("add", _SUMS, _load(f, _SUMS, sums, 0), change), sums, 0)
        _store(f, chunk, new, memo, first)
    _store(f, _SUMS, total := _load(f, _SUMS, sums, 0), memo, MOST_FEATURES)
    floats, at = f"<{FIRST_LAYER} x float>", 4 * MOST_FEATURES * FIRST_LAYER
    layer = f.op("fadd", floats, f.let(f"sitofp {_SUMS} {total} to {floats}"), _load(f, floats, network, at))
    at += 4 * FIRST_LAYER
    for inputs, width in ((FIRST_LAYER, SECOND_LAYER), (SECOND_LAYER, OUTPUTS)):
        layer = _dense(f, layer, inputs, width, network, at)
        at += 4 * (inputs + 1) * width
    whole = f.let(f"fptosi <{OUTPUTS} x float> {layer} to <{OUTPUTS} x i32>")
    frozen = f.let(f"freeze <{OUTPUTS} x i32> {whole}")  # out of range, it is some number and never poison
    _store(
        f, f"<{OUTPUTS} x i64>", f.let(f"sext <{OUTPUTS} x i32> {frozen} to <{OUTPUTS} x i64>"), outputs, 0
    )
    f.give(0)


def _dense(f: Function, layer: str, inputs: int, width: int, network: str, at: int) -> str:
    """ReLU of `layer`, times the weights at byte `at`, plus the biases after them."""
    before, kind = f"<{inputs} x float>", f"<{width} x float>"
    positive = f.op("fcmp ogt", before, layer, "zeroinitializer")
    active = f.slot(before)
    rectified = f.let(f"select <{inputs} x i1> {positive}, {before} {layer}, {before} zeroinitializer")
    f.do(f"store volatile {before} {rectified}, ptr {active}, align 4")  # broadcasts are cheapest from memory
    chains = [_load(f, kind, network, at + 4 * inputs * width), *["zeroinitializer"] * 3]
    for index in range(inputs):
        value = f.let(f"load volatile float, ptr {f.element('i32', active, index)}, align 4")
        row = _load(f, kind, network, at + 4 * index * width)
        product = f.op("fmul contract", kind, row, _splat(f, width, "float", value))
        chains[index % 4] = f.op("fadd contract", kind, chains[index % 4], product)
    return f.op("fadd", kind, f.op("fadd", kind, *chains[:2]), f.op("fadd", kind, *chains[2:]))


def _load(f: Function, kind: str, pointer: str, offset: object) -> str:
    return f.let(f"load {kind}, ptr {f.element('i8', pointer, offset)}, align 4")


def _store(f: Function, kind: str, value: str, pointer: str, offset: int) -> None:
    f.do(f"store {kind} {value}, ptr {f.element('i8', pointer, offset)}, align 4")


def _splat(f: Function, width: int, element: str, value: str) -> str:
    kind = f"<{width} x {element}>"
    one = f.let(f"insertelement {kind} poison, {element} {value}, i32 0")
    return f.let(f"shufflevector {kind} {one}, {kind} poison, <{width} x i32> zeroinitializer")


def write_own_hash(e: Emitter) -> None:
    f, values = e.begin("own_hash", 2)
    for player, _ in e.each_player(f, values, f.args[1]):
        total = "0"
        for index in sorted({i for kind in e.rules.kinds if kind.player == player for i in kind.effects}):
            kind = e.layout.kind(e.rules.variables[index].sort)
            for shift in range(0, int(kind[1:]), 64):
                word = f.resize(f.op("lshr", kind, values.variables[index], shift), kind, "i64")
                total = f.op("mul", "i64", f.op("xor", "i64", total, word), 0x1E3779B97F4A7C15)
                total = f.op("xor", "i64", total, f.op("lshr", "i64", total, 32))
        f.give(total)


def _own_sites(rules: Rules, player: int) -> Expr:
    return build.union(*(v.expr for v in rules.variables if v.symbol and v.owner in rules.sides[player]))


def write_own_things(e: Emitter) -> None:
    f, values = e.begin("own_things", 2)
    for player, inner in e.each_player(f, values, f.args[1]):
        f.give(inner[build.count(_own_sites(e.rules, player))])


def write_exposed_sites(e: Emitter) -> None:
    f, values = e.begin("exposed_sites", 2)
    features, players = Features(e.rules), range(len(e.rules.players) if is_race(e.rules) else 0)
    for player, inner in e.each_player(f, values, f.args[1]):
        reach = build.union(*(features.reach(p) for p in players if p not in e.rules.sides[player]))
        sites, folded = inner[build.inter(_own_sites(e.rules, player), reach)], "0"
        for shift in range(0, int(e.sets[1:]), 64):
            folded = f.op("or", "i64", folded, f.resize(f.op("lshr", e.sets, sites, shift), e.sets, "i64"))
        f.give(folded)


def _site_shifts(e: Emitter, f: Function, move: str) -> str:
    """How far the move's last site is shifted in its code; -1 for a move without one."""
    bits = e.layout.site_bits
    shifts = [(-1, bits, 0)[len(kind.params)] % 2**64 for kind in e.rules.kinds]
    kind = f.op("lshr", "i64", f.op("and", "i64", move, (1 << TAKES) - 1), 2 * bits + CASE_BITS)
    return f.load("i64", e.module.table(shifts, 64), kind)


def write_move_family(e: Emitter) -> None:
    f = e.module.function("move_family", ["i64"], traits="alwaysinline")
    shift = f.op("add", "i64", _site_shifts(e, f, f.args[0]), e.layout.site_bits)
    f.give(
        f.op("shl", "i64", f.op("lshr", "i64", f.op("and", "i64", f.args[0], (1 << TAKES) - 1), shift), shift)
    )


def _site_function(e: Emitter, name: str, sites: Callable[[int], int]) -> None:
    f, count = e.module.function(name, ["i64"], traits="alwaysinline"), len(e.rules.board.names)
    shift = _site_shifts(e, f, f.args[0])
    with f.when(f.op("icmp slt", "i64", shift, 0)):
        f.give(-1)
    site = f.op("and", "i64", f.op("lshr", "i64", f.args[0], shift), (1 << e.layout.site_bits) - 1)
    folded = [set_of(member % 64 for member in members(sites(1 << index))) for index in range(count)]
    f.give(f.load("i64", e.module.table(folded, 64), site))


def write_last_site(e: Emitter) -> None:
    _site_function(e, "last_site", lambda site: site)


def write_around(e: Emitter) -> None:
    _site_function(e, "around", lambda site: site | e.rules.board.neighbours.reach(site, 0))


def write_is_linear(e: Emitter) -> None:
    e.module.function("is_linear", [], traits="alwaysinline").give(int(is_race(e.rules)))


def write_uses_fills(e: Emitter) -> None:
    e.module.function("uses_fills", [], traits="alwaysinline").give(int(fills_seem_to_decide(e.rules)))


def write_weighted_sum(e: Emitter) -> None:
    f = e.module.function("weighted_sum", ["i64"] * 2, traits='noinline "min-legal-vector-width"="512"')
    row, fresh, kind = f.pointer(f.args[1]), _features(e, f), f"<{_CHUNK} x i32>"
    total = "zeroinitializer"
    for first in range(0, len(Features(e.rules).values), _CHUNK):
        values = f.let(f"sext <{_CHUNK} x i8> {_load(f, f'<{_CHUNK} x i8>', fresh, first)} to {kind}")
        total = f.op("add", kind, total, f.op("mul", kind, values, _load(f, kind, row, 4 * first)))
    e.module.declare(f"declare i32 @llvm.vector.reduce.add.v{_CHUNK}i32({kind})")
    total = f.let(f"call i32 @llvm.vector.reduce.add.v{_CHUNK}i32({kind} {total})")
    f.give(f.let(f"sext i32 {f.op('add', 'i32', total, f.load('i32', row, MOST_FEATURES))} to i64"))


def _features(e: Emitter, f: Function) -> str:
    """A pointer to the features of the state that is the function's first argument."""
    if "write_features" not in e.module:
        write_write_features(e)
    fresh = f.slot(f"[{MOST_FEATURES} x i8]")
    f.call("write_features", "i64", f"i64 {f.args[0]}", f"i64 {f.let(f'ptrtoint ptr {fresh} to i64')}")
    return fresh


def write_goal_margin(e: Emitter) -> None:
    f, values = e.begin("goal_margin", 2)

    def margin(part: Expr, wanted: bool, inner: Values) -> str:
        if part.op is Op.NOT:
            return margin(part.args[0], not wanted, inner)
        if part.op in (Op.AND, Op.OR):
            name = "llvm.smax.i64" if (part.op is Op.OR) == wanted else "llvm.smin.i64"
            margins = [margin(arg, wanted, inner) for arg in part.args]
            return reduce(lambda a, b: f.call(name, "i64", f"i64 {a}", f"i64 {b}"), margins)
        if part.op is Op.GROUP:
            largest = e.target.bitboards.largest_group(f, part.value[0], inner[part.args[0]])
            excess = f.op("sub", "i64", largest, part.value[1])
        else:
            excess = inner[
                part_quantity(part)
                if part.op is Op.LE
                else build.ite(part, build.number(0), build.number(-1))
            ]
        excess = excess if wanted else f.op("sub", "i64", -1, excess)
        return f.op("mul", "i64", excess, max(1, ONE // goal_scale(e.rules, part)))

    for player, inner in e.each_player(f, values, f.args[1]):
        f.give(margin(e.rules.wins[player], True, inner))
