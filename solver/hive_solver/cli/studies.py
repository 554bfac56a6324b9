"""The findings of `study`, for a person."""

from __future__ import annotations

from collections.abc import Iterator

from hive_solver.analysis.solution_tree import Branch
from hive_solver.cli.boards import show_list, turn_text
from hive_solver.cli.output import say
from hive_solver.cli.solutions import show_defences
from hive_solver.compose.variants import Variant
from hive_solver.compose.workbench import Findings

_FLAWS = {
    "none": "sound: one key, and no dual",
    "final-dual": "one key; there are duals in the winning turn only",
    "dual": "one key, but a dual before the winning turn",
    "cook": "cooked: there is more than one key",
}
_MARKS = {"key": "{}!", "try": "{}?", "refutation": "{}!"}


def show_findings(found: Findings) -> None:
    if found.flaw:
        show_list("Soundness", [_FLAWS[found.flaw]])
    if found.difficulty:
        show_list("Grade", [f"{found.difficulty['grade']} ({found.difficulty['score']}, an estimate)"])
        show_list("Themes", found.themes or ["none"], ", ")
        show_defences(found.set_play, True, "Set play")
        if not found.set_play:
            show_list("Set play", [_nothing(found, "set_play")])
    if found.flaw and "variants" not in found.omitted:
        show_list("Idle", found.idle or [_nothing(found, "idle")], ", ")
        if found.flaw != "none":
            _show_variants("Repairs", found.repairs, "none found")
        _show_variants("Twins", found.twins, _nothing(found, "twins"))
    if found.tree:
        say(("Solution", "bold"))
        for depth, words in _tree_lines(found.tree, 0, 0):
            show_list("", words, " ", indent=2 + 2 * depth)
    for name, why in found.omitted.items():
        say((f"Not complete ({name}): {why}.", "dim"))


def _nothing(found: Findings, part: str) -> str:
    return "none found" if part in found.omitted else "none"


def _show_variants(label: str, variants: list[Variant], otherwise: str) -> None:
    for index, variant in enumerate(variants):
        key = f": key {turn_text(variant.key)}" if variant.key else ""
        flaw = "" if variant.flaw == "none" else f" ({variant.flaw.replace('-', ' ')})"
        show_list("" if index else label, [f"{', '.join(variant.changes)}{key}{flaw}"])
        say((f"            {variant.puzzle}", "dim"))
    if not variants:
        show_list(label, [otherwise])


def _tree_lines(branches: list[Branch], depth: int, made: int) -> Iterator[tuple[int, list[str]]]:
    """`made` counts the attacker's turns above these branches."""
    for branch in branches:
        attacks = branch.role in ("attack", "threat")
        lead = {"attack": f"{made + 1}.", "threat": f"threat: {made + 1}.", "key": "1.", "try": "1."}
        first, *rest = (_MARKS.get(branch.role, "{}").format(turn_text(turn)) for turn in branch.turns)
        yield (
            depth,
            [f"{lead.get(branch.role, '...')} {first}", *(f"{'or' if attacks else '/'} {t}" for t in rest)],
        )
        yield from _tree_lines(branch.then, depth + 1, made + attacks)
