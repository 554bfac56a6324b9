"""The machine functions that tables need: short keys, equal for a state and all its mirrors."""

from __future__ import annotations

from hive_model.core import build
from hive_model.core.board import Routes
from hive_model.core.ir import Sort
from hive_solver.engines.native.assembly import Function
from hive_solver.engines.native.emitter import Emitter
from hive_solver.engines.native.lowering import Values
from hive_solver.positions.symmetry import Permutation, symmetries


def _listed_sites(e: Emitter, f: Function, sites: str, most: int) -> list[str]:
    found = []
    for _ in range(most):
        found.append(f.lowest(e.sets, sites))
        sites = f.op("and", e.sets, sites, f.op("sub", e.sets, sites, 1))
    return found


def _images(e: Emitter, f: Function, sites: list[str], mapping: Permutation) -> list[str]:
    """In rising order; the number of sites stands for none."""
    table = e.module.table([*mapping, *[len(mapping)] * (e.layout.set_bits + 1 - len(mapping))], 64)
    images = [f.load("i64", table, site) for site in sites]
    for stop in reversed(range(len(images))):
        for index in range(stop):
            pair = [f"i64 {image}" for image in images[index : index + 2]]
            images[index : index + 2] = [f.call(f"llvm.{end}.i64", "i64", *pair) for end in ("umin", "umax")]
    return images


def write_pack_key(e: Emitter) -> None:
    f, values = e.begin("pack_key", 2)
    kind, listed, counts = f"i{64 * e.extras.key_words}", {}, {}
    fields = list(enumerate(zip(e.rules.variables, e.extras.key, strict=True)))
    for index, (variable, field) in fields:
        value = values.variables[index]
        if field.listed is not None:
            listed[index] = _listed_sites(e, f, value, field.listed)
            with f.when(f.op("icmp ugt", "i64", f.population(e.sets, value), field.listed)):
                f.give(index + 1)
        elif variable.type == "count":
            counts[index] = f.op("add", "i64", value, -field.least)
            with f.when(f.op("icmp uge", "i64", counts[index], 1 << field.bits)):
                f.give(index + 1)
    least = "-1"
    for mapping in symmetries(e.rules):
        key, at = "0", 0
        for index, (variable, field) in fields:
            parts, own = [counts.get(index, values.variables[index])], e.layout.kind(variable.sort)
            if field.listed is not None:
                parts, own = _images(e, f, listed[index], mapping), "i64"
            elif variable.sort is Sort.SET:
                parts = [e.target.bitboards.reach(f, Routes.of(enumerate(mapping)), parts[0], "0", False)]
            for part in parts:
                key, at = (
                    f.op("or", kind, key, f.op("shl", kind, f.resize(part, own, kind), at)),
                    at + field.bits,
                )
        least = f.call(f"llvm.umin.{kind}", kind, f"{kind} {least}", f"{kind} {key}")
    f.store(kind, least, f.pointer(f.args[1]))
    f.give(0)


def write_unpack_key(e: Emitter) -> None:
    f, kind = e.module.function("unpack_key", ["i64"] * 2), f"i{64 * e.extras.key_words}"
    key, values, at = f.load(kind, f.pointer(f.args[0])), {}, 0
    sites = len(e.rules.board.names)
    alone = e.module.table([*(1 << site for site in range(sites)), 0], e.layout.set_bits)
    for index, (variable, field) in enumerate(zip(e.rules.variables, e.extras.key, strict=True)):
        own, values[index] = e.layout.kind(variable.sort), "0"
        for _ in range(1 if field.listed is None else field.listed):
            part, at = f.op("and", kind, f.op("lshr", kind, key, at), (1 << field.bits) - 1), at + field.bits
            part = (
                f.resize(part, kind, own)
                if field.listed is None
                else f.load(own, alone, f.resize(part, kind, "i64"))
            )
            values[index] = f.op("or", own, values[index], part)
        if field.least:
            values[index] = f.op("sub", own, values[index], -field.least)
    e.layout.store(f, values, f.args[1])
    f.give(0)


def write_settle(e: Emitter) -> None:
    f, written = e.begin("settle", 2)
    completed: Values = written.after(e.rules.completion)
    with f.when(completed[build.not_(build.and_(*(need.holds for need in e.rules.position_requirements)))]):
        f.give(0)
    e.layout.store(f, completed.after(e.rules.arrival).variables, f.args[1])
    f.give(1)
