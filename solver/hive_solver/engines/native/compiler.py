"""One kernel joined to one game's rules."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from hive_model.core.rules import Rules
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.program import Program, has_pext, is_portable
from hive_solver.runtime.budget import Budget
from hive_solver.runtime.threads import awaited

_MOST_LOADED = 64
_loaded: dict[tuple[object, ...], Program] = {}


def compiled(kernel: str, rules: Rules, extras: Extras, budget: Budget, *writers: str) -> Program:
    """`kernel` is a module in `kernels`, or a full name. `writers` hold more `write_` functions."""
    about = kernel, rules.fingerprint, extras.identity, is_portable()
    load = partial(Program, about, partial(assembly_of, kernel, rules, extras, *writers))
    _loaded[about] = program = _loaded.pop(about, None) or awaited(about, load, budget)
    for stale in list(_loaded)[:-_MOST_LOADED]:
        _loaded.pop(stale, None)
    return program


def assembly_of(kernel: str, rules: Rules, extras: Extras, *more: str) -> str:
    from hive_solver.engines.native import keys, lookahead, primitives
    from hive_solver.engines.native.assembly import Module
    from hive_solver.engines.native.emitter import Emitter
    from hive_solver.engines.native.translate import translate

    emitter = Emitter(rules, Module(), has_pext(), extras)
    writers = vars(primitives) | vars(lookahead) | vars(keys)
    for name in more:
        writers |= vars(import_module(name))
    translate(
        kernel if "." in kernel else f"{__package__}.kernels.{kernel}",
        emitter.module,
        emitter.constants(),
        lambda name: writers[f"write_{name}"](emitter),
    )
    return str(emitter.module)
