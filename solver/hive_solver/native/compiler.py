"""One kernel joined to one game's rules."""

from __future__ import annotations

from functools import partial

from hive_model.rules import Rules
from hive_solver.background import awaited
from hive_solver.budget import Budget
from hive_solver.native.guidance import Guidance
from hive_solver.native.program import Program, has_pext, is_portable

_MOST_LOADED = 64
_loaded: dict[tuple[object, ...], Program] = {}


def compiled(kernel: str, rules: Rules, guidance: Guidance, budget: Budget) -> Program:
    about = kernel, rules.fingerprint, guidance.identity, is_portable()
    load = partial(Program, about, partial(assembly_of, kernel, rules, guidance))
    _loaded[about] = program = _loaded.pop(about, None) or awaited(about, load, budget)
    for stale in list(_loaded)[:-_MOST_LOADED]:
        _loaded.pop(stale, None)
    return program


def assembly_of(kernel: str, rules: Rules, guidance: Guidance) -> str:
    from hive_solver.native import keys, lookahead, primitives
    from hive_solver.native.assembly import Module
    from hive_solver.native.emitter import Emitter
    from hive_solver.native.translate import translate

    emitter = Emitter(rules, Module(), has_pext(), guidance)
    writers = vars(primitives) | vars(lookahead) | vars(keys)
    translate(kernel, emitter.module, emitter.constants(), lambda name: writers[f"write_{name}"](emitter))
    return str(emitter.module)
