"""Rebuilds reports/bees-and-wasps-opening.md and its proof."""

import subprocess
import sys
from pathlib import Path

from hive_model import Puzzle, load_game
from hive_model.files.writing import write_whole
from hive_solver import analyse, solve_puzzle

ROOT = Path(__file__).parent.parent.parent
PUZZLE, PLAN = "puzzles/opening/bees.yaml", "puzzles/opening/breed-then-lay.plan.yaml"
PROOF = "reports/bees-and-wasps-opening.proof.json"
MOST_TURNS, PLAN_SECONDS, GUIDE_SECONDS = 9, 20, 75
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


def bounds(winner, ruled_out, within):
    return f"{winner}, in " + (
        f"exactly {within}" if ruled_out + 1 == within else f"{ruled_out + 1} to {within}"
    )


def settled(game):
    puzzle = Puzzle("opening", game.start, "bee", win_in=MOST_TURNS)
    planned = solve_puzzle(puzzle, plan=ROOT / PLAN, timeout=PLAN_SECONDS, jobs=2)
    if planned.verdict == "win":
        ruled_out = planned.win_in - 1 if planned.least else planned.searched
        return f"{bounds('bee', ruled_out, planned.win_in)} | the plan"
    found = analyse(game.start, timeout=GUIDE_SECONDS, jobs=2)
    if found.winner:
        return f"{bounds(found.winner, found.safe[found.winner], found.within)} | the guide"
    safe, chance = found.safe["bee"], found.estimate["bee"]
    return f"**open**: not the Bees within {safe}; their estimated chance is {chance:.0%} | neither"


def row(options):
    result = settled(load_game("bees-and-wasps", options))
    print(options, result, flush=True)
    changed = ", ".join(f"`{name}: {str(value).lower()}`" for name, value in options.items())
    return f"| {changed or 'the defaults'} | {result} |"


command("analyse", PUZZLE, "--timeout", "90", "--proof", PROOF)
claim = command("check", PROOF).splitlines()[0]
rows = "\n".join(map(row, [{}, *CHANGES]))
write_whole(
    ROOT / "reports/bees-and-wasps-opening.md",
    f"""# Bees and Wasps from the start

Rebuild this page with `python reports/build/opening.py`.

The rulebook expects the Wasps to overpower the Bees after a turning point. Under the default
readings that point never comes.

## The upper bound: the guide, against every defence

The Bees' turns come from the [guide](../docs/guide.md), which has learned by self-play alone.
Every wasp turn is examined.

```console
$ hive-solve analyse {PUZZLE} --timeout 90 --proof {PROOF}
$ hive-solve check {PROOF}
{claim}
...
```

A player can follow this [plan](../{PLAN}), which wins as fast. Breed
for five turns where no wasp can get at the brood, which gives ten workers. Then lay ten honey cells that
no wasp has in a straight line, and ten more that join them.

## The lower bound: a lemma

The lemma `too-little-honey` in the [spec](../specs/bees-and-wasps.yaml) prices actions, workers and
brood at the most honey that they could bring in. For six turns, five actions and two workers come
to 176 ninths of a cell, and the goal is 180. Z3 proves by induction that no move raises that sum,
so the Bees cannot win in six turns even if the Wasps help. The certificate holds that induction too.

## Other readings, goals and boards

One option is changed at a time. The plan is tried first, since it needs no learning. Where it gives no
win within {MOST_TURNS} turns, `analyse` has {GUIDE_SECONDS} s on two cores, learning included.
Both ends of a range are proved.

| change | who wins by force, in how many turns | found by |
|---|---|---|
{rows}
""",
)
