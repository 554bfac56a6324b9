"""What `verify` reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from hive_model.files.puzzle import Puzzle
from hive_solver.verify.traces import Trace

Status = Literal["proved", "refuted", "bounded", "unknown"]
Verdict = tuple[Status, str, Trace | None]
"""A status, how it was reached, and the line of play that shows it."""


@dataclass(frozen=True)
class Finding:
    """One property under one choice of options."""

    name: str
    about: str
    status: Status
    method: str
    """How the status was reached; for `bounded`, how far the claim is known to hold."""
    witness: Puzzle | None = None
    """Its `meta` has `reachable`, and `attempt` where the point is a move that is not played."""
    vacuous: bool = False
    """It holds only because its premise never does."""
    intended: bool = False
    """It is refuted just where the spec says that it should be."""
    options: dict[str, Any] = field(default_factory=dict)
    """Those that differ from their defaults."""

    @property
    def failed(self) -> bool:
        return self.vacuous or (self.status == "refuted" and not self.intended)

    def to_dict(self) -> dict[str, Any]:
        return {
            "property": self.name,
            "status": self.status,
            "method": self.method,
            "witness": self.witness.to_dict() if self.witness else None,
            "about": self.about,
            "options": self.options,
            "vacuous": self.vacuous,
            "intended": self.intended,
        }
