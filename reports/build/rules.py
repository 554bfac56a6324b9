"""Rebuilds reports/queen-bee-rules.md and reports/bees-and-wasps-rules.md, or those of the games named."""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from hive_model import load_game
from hive_model.files.writing import write_whole
from hive_solver.render import svg
from hive_solver.render.scene import option_text
from hive_solver.verify.differences import diff_games
from hive_solver.verify.readings import readings
from hive_solver.verify.verification import verify_game

REPORTS = Path(__file__).parent.parent
GAMES = ["queen-bee", "bees-and-wasps"]
NOT_OPEN = {"players"}
"""The rulebook offers these choices itself."""


def settings(options):
    return ", ".join(f"`{name}: {option_text(value)}`" for name, value in options.items())


def cell(text):
    return text.replace("|", "\\|")


def row(findings, game):
    first = findings[0]
    words = Counter("FAILED" if finding.failed else finding.status for finding in findings)
    status = ", ".join(f"{word} ({count})" for word, count in words.items())
    under = f", under {settings(first.options)}" if first.options != game.changed_options else ""
    return f"| `{first.name}` | {cell(first.about)} | {status} | {cell(first.method)}{under} |"


def drawn(game, name, witness):
    file = f"images/{game.name}-{name}.svg"
    write_whole(REPORTS / file, svg.draw(witness.position, name))
    moves = ", ".join(f"`{move}`" for move in witness.moves)
    if witness.meta["reachable"]:
        how = f"From the start, after {moves}." if moves else "The start."
    else:
        how = f"A composed position{f', after {moves}' if moves else ''}."
    return f"{how}\n\n![{name}]({file})"


def open_points(game):
    for other in list(readings(game, "each"))[1:]:
        [(name, value)] = other.changed_options.items()
        if name not in NOT_OPEN:
            found = diff_games(game, other)
            assert found.verdict == "different", found
            smallest = " No position with fewer filled sites differs at once." if found.smallest else ""
            yield (
                f"### `{name}`: `{option_text(game.options[name])}` or `{option_text(value)}`\n\n"
                f"Here {found.detail}.{smallest} "
                + drawn(game, f"{name}-{option_text(value)}", found.witness)
            )


def page(game):
    by_name = defaultdict(list)
    for finding in verify_game(game, cover="each", timeout=None):
        print(finding.status, finding.name, finding.options, file=sys.stderr)
        by_name[finding.name].append(finding)
    stated = game.spec.section("properties").entries()
    groups = {"The rulebook's claims": [], "Built-in checks": [], "Scenarios": []}
    for name, findings in by_name.items():
        index = 0 if name in stated else 2 if name.startswith("scenario/") else 1
        list(groups.values())[index].append(row(findings, game))
    totals = Counter("FAILED" if f.failed else f.status for findings in by_name.values() for f in findings)
    head = "| property | claim | status | method |\n|---|---|---|---|\n"
    examples = [
        f"### `{name}`\n\n{first.about[0].upper()}{first.about[1:]}. {drawn(game, name, first.witness)}"
        for name, (first, *_) in by_name.items()
        if name in stated and first.witness
    ]
    return "\n\n".join(
        [
            f"# The rules of {game.spec.title}, verified",
            "Rebuild this page with `python reports/build/rules.py`.",
            f"These are the results of `hive-solve verify {game.name} --cover each`: "
            f"{', '.join(f'{count:,} {word}' for word, count in totals.most_common())}.\n"
            f"It covers {len(list(readings(game, 'each')))} readings: "
            "the defaults, and each other listed value in turn.\n"
            "Numbers in a range, and lists, keep their defaults. Beside each status is the number of\n"
            "readings in which it was found, and the method is that of the first.\n"
            "[Verifying](../docs/verifying.md) explains the statuses, and\n"
            "[the mutation score](mutation.md) shows how much the checks notice.",
            *(f"## {title}\n\n{head}" + "\n".join(rows) for title, rows in groups.items()),
            "## The open points",
            "Each is `diff` between the default, which is the first, and another reading.",
            *open_points(game),
            "## What can happen",
            *examples,
        ]
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        write_whole(REPORTS / f"{name}-rules.md", page(load_game(name)) + "\n")
