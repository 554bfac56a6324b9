"""A package's public names, each imported on first use to keep start-up short."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """The package's `__getattr__`. A home is `module:attribute`."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, attribute = homes[name].split(":")
        return getattr(import_module(f"{package}.{module}"), attribute)

    return find
