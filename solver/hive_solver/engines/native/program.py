"""Compiled code: built from the rules or read from the cache, then loaded into this process."""

from __future__ import annotations

import ctypes
import os
import platform
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from hive_solver.runtime import cache as disk
from hive_solver.runtime.budget import LimitError

_LLVM = threading.Lock()
_WRITABLE_WORD = "@writable_word = global i64 0\n"
"""Without writable data llvmlite reserves no page for the addresses of `memset` and the like, and aborts."""


@cache
def _llvm() -> Any:
    try:
        from llvmlite import binding
    except (OSError, MemoryError) as error:
        cause = f"LLVM cannot be loaded, perhaps for want of memory ({error.__context__ or error})"
        raise LimitError(cause) from None

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def is_portable() -> bool:
    return bool(os.environ.get("HIVE_SOLVE_PORTABLE"))


def _processor() -> tuple[str, str]:
    """The model and the features to compile for."""
    if is_portable():
        return "", ""
    try:
        return _llvm().get_host_cpu_name(), _llvm().get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM does not list the features of every processor
        return _llvm().get_host_cpu_name(), ""


def has_pext() -> bool:
    """The first two Zen models have the instruction, but run it slower than a loop."""
    model, features = _processor()
    return "+bmi2" in features and model not in ("znver1", "znver2")


def _machine() -> Any:
    model, features = _processor()
    # On Windows the JIT loads only ELF, which llvmlite writes only under its own default. The small code
    # model has been tried on x86-64 alone.
    is_near = sys.platform != "win32" and platform.machine() == "x86_64"
    reloc, codemodel = ("pic", "small") if is_near else ("default", "jitdefault")
    target = _llvm().Target.from_default_triple()
    return target.create_target_machine(model, features, opt=2, jit=True, reloc=reloc, codemodel=codemodel)


def _compile(assembly: str) -> bytes:
    llvm, machine = _llvm(), _machine()
    module = llvm.parse_assembly(_WRITABLE_WORD + assembly, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


class Program:
    def __init__(self, about: tuple[object, ...], write: Callable[[], str]) -> None:
        """`write` gives the assembly, which `about` must determine."""
        llvm = _llvm()
        self.name = name = disk.entry_name(
            "code", *about, _processor(), llvm.llvm_version_info, llvm.get_default_triple()
        )
        code = disk.load(name)
        if code is None:
            assembly = write()
            with _LLVM:
                code = memoryview(_compile(assembly))
            disk.store(name, bytes(code))
        with _LLVM:
            # LLVM's own memory manager may put code and data too far apart for 32-bit offsets, and abort.
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(), use_lmm=True)
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(bytes(code)))
            self._engine.finalize_object()

    def function(self, name: str, arity: int) -> Callable[..., int]:
        """Its arguments are integers, or bytes for a state that it only reads. It runs without the GIL."""
        if not (address := self._engine.get_function_address(name)):
            raise LookupError(f"`{name}` is not exported: it is missing, private or decorated")
        function: Any = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * arity)(address)
        function.keeps_alive = self
        return function  # type: ignore[no-any-return]
