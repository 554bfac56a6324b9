"""Rebuilds reports/mutation.md: each rule of the two games is broken in turn, and `verify` must notice."""

import ast
import copy
import json
import sys
from pathlib import Path

import yaml

from hive_model import load_game
from hive_model.files.game import game_from_text
from hive_model.files.writing import write_whole
from hive_solver.verify.differences import diff_games
from hive_solver.verify.readings import readings
from hive_solver.verify.scenarios import read_scenarios, scenarios_beside
from hive_solver.verify.verification import verify_game

GAMES = ["queen-bee", "bees-and-wasps"]


def near(sites):
    return ast.BinOp(sites, ast.BitOr(), ast.Call(ast.Name("near"), [sites], []))


def weaker(node):
    """Conditions that allow all that this one does, by one small change."""
    match node:
        case ast.BoolOp(ast.And(), parts):
            for index in range(len(parts)):
                yield ast.BoolOp(ast.And(), parts[:index] + parts[index + 1 :])
        case ast.BoolOp(ast.Or(), parts):
            for index, part in enumerate(parts):
                for changed in weaker(part):
                    yield ast.BoolOp(ast.Or(), [*parts[:index], changed, *parts[index + 1 :]])
        case ast.Compare(left, [ast.Gt() | ast.GtE() as sign], [bound]):
            yield ast.Compare(left, [sign], [ast.BinOp(bound, ast.Sub(), ast.Constant(1))])
        case ast.Compare(left, [ast.NotIn()], [ast.BinOp(one, ast.BitOr(), other)]):
            yield from (ast.Compare(left, [ast.NotIn()], [part]) for part in (one, other))
        case ast.Compare(left, [ast.In()], [sites]):
            yield ast.Compare(left, [ast.In()], [near(sites)])


def without_an_effect(text, state):
    """The effects with one assignment deleted, or one condition made false."""
    for index, node in enumerate(ast.walk(ast.parse(text))):
        tree = ast.parse(text)
        target = list(ast.walk(tree))[index]
        if isinstance(node, ast.If | ast.IfExp):
            target.test = ast.Constant(False)
            yield f"never `{ast.unparse(node.test)}`", ast.unparse(tree)
        elif isinstance(node, ast.Assign | ast.AugAssign):
            name = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if ast.unparse(name).partition("[")[0] in state:
                # The language has no `pass`, so `x = x` stands in for it.
                target.__class__, target.targets, target.value = ast.Assign, [name], name
                yield f"without `{ast.unparse(node)}`", ast.unparse(tree)


def changes(spec):
    """Each as the path to a field, a description, and the field's new text."""
    state = {*spec["state"], *spec.get("turn_state", {})}
    for move, fields in spec["moves"].items():
        for name, need in fields.get("requires", {}).items():
            path = ("moves", move, "requires", name, "holds")
            yield path, f"without `{name}`", "True"
            for changed in weaker(ast.parse(need["holds"], mode="eval").body):
                yield path, f"`{name}` as `{ast.unparse(changed)}`", ast.unparse(changed)
        for description, text in without_an_effect(fields.get("effects", ""), state):
            yield ("moves", move, "effects"), description, text
    for description, text in without_an_effect(
        spec.get("turns", {}).get("stuck", {}).get("effects", ""), state
    ):
        yield ("turns", "stuck", "effects"), description, text


def mutants(game):
    """Each as a name, which begins with the rule that was changed, and the text of a spec."""
    spec = json.loads(json.dumps(yaml.safe_load(game.spec.text)))  # an alias becomes a copy of its own
    for path, description, text in changes(spec):
        mutant = place = copy.deepcopy(spec)
        for key in path[:-1]:
            place = place[key]
        place[path[-1]] = text
        yield f"{path[1]}: {description}", json.dumps(mutant)


def fate(game, mutant):
    """The cheapest way to catch it is tried first."""
    for path in scenarios_beside(game.spec):
        for scenario in read_scenarios(path, mutant.spec):
            if any(scenario.faults()):
                return "caught", f"scenario/{scenario.name}"
    for finding in verify_game(mutant):
        if finding.failed:
            return "caught", finding.name
    pairs = zip(readings(game, "all"), readings(mutant, "all"), strict=True)
    if all(diff_games(one, other).verdict == "same" for one, other in pairs):
        return "equivalent", "`diff`, under every combination of the listed options"
    return "missed", ""


def section(game):
    rows = []
    for name, text in mutants(game):
        mutant = game_from_text(text, f"{game.name}.json")
        rows.append((*name.replace("|", "\\|").split(": ", 1), *fate(game, mutant)))
        print(*rows[-1], file=sys.stderr)
    caught, same, missed = (
        sum(row[2] == word for row in rows) for word in ("caught", "equivalent", "missed")
    )
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return (
        f"| {game.spec.title} | {len(rows)} | {caught} | {same} | {missed} |",
        f"## {game.spec.title}\n\n| rule | change | fate | by |\n|---|---|---|---|\n{table}\n",
    )


if __name__ == "__main__":
    totals, tables = zip(*(section(load_game(name)) for name in GAMES), strict=True)
    totals, tables = "\n".join(totals), "\n".join(tables)
    write_whole(
        Path(__file__).parent.parent / "mutation.md",
        f"""# Would `verify` notice a broken rule?

Rebuild this page with `python reports/build/mutation.py`.

A mutant is a shipped spec with one change to a move, or to what happens to a stuck player: a
requirement is removed or weakened, an effect is deleted, or a branch is never taken. It is caught if
`verify` would exit 1 on it. The scenarios are tried first, so the last column names the first check
that fails and not every one. The scenarios were written with these kinds of mutant in mind: the
score shows that they cover the rules, and is no estimate for other mistakes.

| game | mutants | caught | proved equivalent | missed |
|---|---|---|---|---|
{totals}

{tables}""",
    )
