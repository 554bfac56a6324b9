"""What a kernel is compiled with beside the rules: lemmas, a plan, a table's keys, or numbers to work out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hive_model.core.ir import Expr
from hive_model.files.plans import Plan
from hive_model.spec.lemmas import Lemma


@dataclass(frozen=True)
class Field:
    """A variable's place in a table's key: `listed` sites of `bits` each, or else one value of `bits`."""

    bits: int
    listed: int | None = None
    least: int = 0
    """Of a count, which is kept as its distance from this."""

    @property
    def width(self) -> int:
        return self.bits * (1 if self.listed is None else self.listed)


@dataclass(frozen=True)
class Extras:
    lemmas: Callable[[], Sequence[Lemma]] | None = None
    """Called only when code has to be compiled, so that a warm run proves nothing again."""
    plan: Plan | None = None
    key: tuple[Field, ...] = ()
    quantities: tuple[Expr, ...] = ()

    @property
    def key_words(self) -> int:
        return -(-sum(field.width for field in self.key) // 64)

    @property
    def identity(self) -> tuple[object, ...]:
        digests = tuple(expr.digest for expr in self.quantities)
        return self.lemmas is not None, self.plan and self.plan.text, self.key, digests
