"""Everything that `verify` checks, in order."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.files.game import Game
from hive_solver.runtime.budget import LimitError
from hive_solver.verify.agreement import run_scenario
from hive_solver.verify.checks import (
    Check,
    claimed,
    direct,
    excused,
    lemma_checks,
    played,
    soundness_checks,
    use_checks,
)
from hive_solver.verify.claims import Claim
from hive_solver.verify.findings import Finding
from hive_solver.verify.properties import intentions, stated_claims
from hive_solver.verify.readings import Cover, folded_checks, option_checks, readings
from hive_solver.verify.scenarios import read_scenarios, scenarios_beside
from hive_solver.verify.verifier import Verifiers

_BY_RULE = ("playable/", "needed/", "stays-valid/")


def verify_game(
    game: Game,
    *,
    scenarios: Iterable[str | os.PathLike[str]] = (),
    only: Sequence[str] = (),
    cover: Cover = "chosen",
    depth: int | None = None,
    timeout: float | None = 60,
) -> Iterator[Finding]:
    """Each finding as it is made. `only` holds patterns for names; `timeout` is for one property."""
    verifiers, done = Verifiers(timeout, depth), set[tuple[str, str]]()
    patterns = [only] if isinstance(only, str) else list(only)
    for reading in readings(game, cover):
        checks = _about_rules(reading, verifiers, chosen=reading is game)
        if reading is game:
            checks += _scenario_checks(game, scenarios)
        if cover == "chosen":
            _refuse_unknown(patterns, [check.name for _, check in checks])
        skipped: list[Check] = []
        for own, check in checks:
            key = own.rules.fingerprint, check.name
            if key in done or not any(fnmatchcase(check.name, pattern) for pattern in patterns or "*"):
                skipped += [check] if check.claim and not check.claim.happens else []
                continue
            done.add(key)
            if (
                check.claim and check.claim.from_start
            ):  # stated invariants are cheaper than finding them again
                for helper in [
                    h for other, h in checks if other is own and h in skipped and _is_invariant(h)
                ]:
                    skipped.remove(helper)
                    _run(helper, verifiers)
            finding = _run(check, verifiers)
            if finding.status == "bounded" and check.claim and skipped:  # its proof may lean on those
                while skipped:
                    _run(skipped.pop(0), verifiers)
                finding = _run(check, verifiers)
            yield replace(finding, options=own.changed_options)
        verifiers.release_games()
    _refuse_unknown(patterns, [name for _, name in done])


def _is_invariant(check: Check) -> bool:
    return bool(
        check.claim and check.claim.from_start and all(case.kind is None for case in check.claim.cases)
    )


def _run(check: Check, verifiers: Verifiers) -> Finding:
    try:
        return check.run(verifiers.budget())
    except LimitError as error:
        return Finding(check.name, check.about, "unknown", str(error))


def _refuse_unknown(patterns: Sequence[str], names: Sequence[str]) -> None:
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in names):
            raise InputError(f"no property is called {quoted(pattern)}", None, nearest(pattern, names))


def _about_rules(game: Game, verifiers: Verifiers, chosen: bool) -> list[tuple[Game, Check]]:
    """The checks of one game. Options, and games that reach a witness, only if it is the `chosen` one."""
    verifier = verifiers.of(game)
    options = [*folded_checks(game), *option_checks(game, verifiers)]
    first, last = list(soundness_checks(verifier)), [*lemma_checks(verifier), *use_checks(verifier)]
    built_in = {check.name: check for check in (*first, *last, *options)}
    for name, node in intentions(game).items():
        condition = game.language.expression(node)
        if name in built_in:
            built_in[name] = excused(built_in[name], condition, node, verifier)
        elif not name.startswith(_BY_RULE):  # other options may bring the rule that it names
            raise node.error(f"{quoted(name)} is not a built-in check", nearest(name, built_in))
    stated = [
        (own, claimed(replace(claim, wants_game=chosen or not claim.happens), verifiers.of(own)))
        if isinstance(claim, Claim)
        else (own, played(claim, verifiers.of(own)))
        for own, claim in stated_claims(game)
    ]
    for _, check in stated:
        if check.name in built_in:
            node = game.spec.section("properties").entries()[check.name]
            raise InputError(f"{check.name} is a built-in check", node.key_where, "choose another name")
    # The spec's invariants come first, so that the other proofs can lean on them.
    rest = (*first, *last, *(options if chosen else ()))
    return [*stated, *((game, built_in[check.name]) for check in rest)]


def _scenario_checks(game: Game, files: Iterable[str | os.PathLike[str]]) -> list[tuple[Game, Check]]:
    checks: dict[str, tuple[Game, Check]] = {}
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    for path in {os.path.realpath(path): path for path in (*scenarios_beside(game.spec), *paths)}.values():
        for scenario in read_scenarios(path, game.spec):
            name = f"scenario/{scenario.name}"
            while name in checks:  # another file has a scenario of this name
                name += "+"
            checks[name] = scenario.setup.game, direct(name, scenario.about, partial(run_scenario, scenario))
    return list(checks.values())
