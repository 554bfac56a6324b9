"""The choices of options that a run covers, and whether each value changes anything."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Literal

from hive_model.core.errors import InputError
from hive_model.core.rules import OptionValue
from hive_model.files.game import Game, game_of
from hive_model.spec.nodes import Node, match_name
from hive_model.spec.options import Option
from hive_solver.render.scene import option_text
from hive_solver.runtime.budget import Budget
from hive_solver.verify.checks import Check, direct
from hive_solver.verify.differences import compare
from hive_solver.verify.findings import Finding, Verdict
from hive_solver.verify.verifier import Verifiers

Cover = Literal["chosen", "each", "all"]
MOST_READINGS = 4096


def _listed(option: Option) -> tuple[OptionValue, ...]:
    return () if isinstance(option.default, tuple) else option.values


def _changed(game: Game, changes: Mapping[str, OptionValue]) -> Game:
    return game_of(game.spec, {**game.options, **changes})


def readings(game: Game, cover: Cover) -> Iterator[Game]:
    """The game first. Numbers in a range and lists stay as they were chosen."""
    listed = {name: _listed(option) for name, option in game.spec.options.items() if _listed(option)}
    if cover == "all" and math.prod(map(len, listed.values())) > MOST_READINGS:
        raise InputError(f"the options have more than {MOST_READINGS} combinations", None, "cover `each`")
    yield game
    changes: list[dict[str, OptionValue]] = []
    if cover == "each":
        changes = [{name: value} for name, values in listed.items() for value in values]
    elif cover == "all":
        changes = [dict(zip(listed, values, strict=True)) for values in product(*listed.values())]
    for change in changes:
        if any(game.options[name] != value for name, value in change.items()):
            yield _changed(game, change)


def folded_checks(game: Game) -> Iterator[Check]:
    """Requirements so plainly true that loading the spec drops them, whatever the options."""
    kinds = game.rules.kinds
    for move, node in game.spec.section("moves").entries().items():
        requires = next((n for key, n in node.entries().items() if match_name(key, ["requires"])), Node(None))
        for name, need in requires.entries().items():
            fields = need.fields(["when", "per", "holds", "else"])
            optional = "when" in fields or "options" in fields["holds"].text()
            if optional or all(kind.name != move for kind in kinds) or _has(game, move, name):
                continue
            if not any(_has(other, move, name) for other in _settings(game, game)):
                verdict: Verdict = "refuted", "dead: it is true of every move, as it is written", None
                about = f"{name} is at some time all that forbids {move}"
                yield direct(f"needed/{move}/{name}", about, partial(_settled, verdict))


def _has(game: Game, move: str, need: str) -> bool:
    return any(n.name == need for kind in game.rules.kinds if kind.name == move for n in kind.requirements)


def _settled(verdict: Verdict, budget: Budget) -> Verdict:
    return verdict


def option_checks(game: Game, verifiers: Verifiers) -> Iterator[Check]:
    for name, option in game.spec.options.items():
        for value in _alternatives(option):
            label = f"matters/{name}={','.join(value) if isinstance(value, tuple) else option_text(value)}"
            about = f"{name}: {option_text(value)} plays differently from the default"
            yield Check(label, about, partial(_matters, label, about, game, name, value, verifiers))


def _alternatives(option: Option) -> Sequence[OptionValue]:
    """Every listed value; of a range or a list, one sample."""
    default = option.default
    if isinstance(default, tuple):
        words = tuple(map(str, option.values))
        size = max(1, option.least)
        return [sample for sample in (words[:size], words[-size:]) if sample != default][:1]
    if option.values or isinstance(default, str):
        return [value for value in option.values if value != default]
    return [value for value in (default - 1, default + 1) if option.least <= value <= option.most][:1]


def _matters(
    label: str, about: str, game: Game, name: str, value: OptionValue, verifiers: Verifiers, budget: Budget
) -> Finding:
    """An option may matter only beside another, so other settings are tried before it is called idle."""
    defaults, doubt, tried = game_of(game.spec, None), None, set[Game]()
    for setting in _settings(game, defaults):
        with suppress(InputError):  # these options make no game
            base = _changed(setting, {name: defaults.options[name]})
            if base not in tried:
                found = compare(base, _changed(setting, {name: value}), verifiers, budget)
                tried.add(base)
                if found.verdict == "different":
                    witness = found.witness and replace(found.witness, id=label)
                    return Finding(label, about, "proved", found.detail, witness)
                doubt = found.detail if found.verdict == "unknown" else doubt
    if doubt or not tried:
        return Finding(label, about, "unknown", doubt or "with this value the spec makes no game")
    return Finding(label, about, "refuted", "the same game, also with any one other listed option changed")


def _settings(game: Game, defaults: Game) -> Iterator[Game]:
    yield game
    with suppress(InputError):
        yield from readings(defaults, "each")
