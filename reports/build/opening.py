"""Rebuilds reports/bees-and-wasps-opening.md and its proof."""

import subprocess
import sys
from pathlib import Path

from hive_model import Puzzle, load_game
from hive_model.files.writing import write_whole
from hive_solver import solve_puzzle

ROOT = Path(__file__).parent.parent.parent
PUZZLE, PLAN = "puzzles/opening/bees.yaml", "puzzles/opening/breed-then-lay.plan.yaml"
PROOF = "reports/bees-and-wasps-opening.proof.json"
MOST_TURNS, SECONDS = 9, 20
CHANGES = [
    *(
        {name: value}
        for name, option in load_game("bees-and-wasps").spec.options.items()
        for value in option.values
        if value != option.default
    ),
    *({"side": side} for side in (3, 4, 6)),
    *({"bee_goal": goal} for goal in (15, 25, 30, 40)),
    *({"wasp_goal": goal} for goal in (1, 5)),
    *({"opening_actions": actions} for actions in (2, 3, 4)),
]


def command(*arguments):
    ran = subprocess.run(
        [sys.executable, "-m", "hive_solver.cli", *arguments],
        cwd=ROOT,
        check=True,
        capture_output=True,
        text=True,
    )
    return ran.stdout


def row(options):
    game = load_game("bees-and-wasps", options)
    found = solve_puzzle(
        Puzzle("opening", game.start, "bee", win_in=MOST_TURNS), plan=ROOT / PLAN, timeout=SECONDS
    )
    if found.verdict == "win":
        result = f"exactly {found.win_in}" if found.least else f"from {found.searched + 1} to {found.win_in}"
    elif "time" in found.reason:
        result = f"open: no win found in {SECONDS} s"
    else:
        result = f"**the plan fails** up to {MOST_TURNS} turns"
    changed = ", ".join(f"`{name}: {str(value).lower()}`" for name, value in options.items())
    return f"| {changed or 'the defaults'} | {result} |"


command(PUZZLE, "--plan", PLAN, "--proof", PROOF)
claim = command("check", PROOF).splitlines()[-2:]
rows = "\n".join(map(row, [{}, *CHANGES]))
write_whole(
    ROOT / "reports/bees-and-wasps-opening.md",
    f"""# Bees and Wasps from the start

Rebuild this page with `python reports/build/opening.py`.

The rulebook expects the Wasps to overpower the Bees after a turning point. Under the default
readings that point never comes.

## The upper bound: a plan, against every defence

The [plan](../{PLAN}) breeds for five turns where no wasp can get at the brood,
which gives ten workers. It then lays ten honey cells that no wasp has in a straight line, and ten
more that join them. Only the Bees follow the plan; every wasp turn is examined.

```console
$ hive-solve {PUZZLE} --plan {PLAN} --proof {PROOF}
$ hive-solve check {PROOF}
{claim[0]}
{claim[1]}
```

## The lower bound: a lemma

The lemma `too-little-honey` in the [spec](../specs/bees-and-wasps.yaml) prices actions, workers and
brood at the most honey that they could bring in. For six turns, five actions and two workers come
to 176 ninths of a cell, and the goal is 180. Z3 proves by induction that no move raises that sum,
so the Bees cannot win in six turns even if the Wasps help. The certificate above does not hold
this half; `hive-solve verify bees-and-wasps` proves it again.

## Other readings, goals and boards

One option changed at a time, with the same plan. A lower bound comes from the lemma and a second
of search without the plan. Where the plan fails, nothing is proved: another plan may win.

| change | the Bees' fastest forced win, in turns |
|---|---|
{rows}
""",
)
