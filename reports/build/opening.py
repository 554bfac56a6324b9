"""Rebuilds reports/bees-and-wasps-opening.md and its proof."""

import subprocess
import sys
from pathlib import Path

from hive_model import load_game
from hive_model.files.writing import write_whole
from hive_solver.analysis.analyse import analyses
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget

ROOT = Path(__file__).parent.parent.parent
PUZZLE = "puzzles/opening/bees.yaml"
PROOF = "reports/bees-and-wasps-opening.proof.json"
SECONDS, SECONDS_WITH_A_WIN = 60, 12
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
    session, budget = Session(game, jobs=2), Budget(SECONDS)

    def stop_once_won(_):
        if found and found.winner and budget.remaining < SECONDS - SECONDS_WITH_A_WIN:
            budget.cancel()

    found = None
    for answer in analyses(game.start, session=session, budget=budget, doing=stop_once_won):
        found = answer
    if found.least:
        result = f"{found.winner}, in exactly {found.within}"
    elif found.winner:
        result = f"{found.winner}, in {found.safe[found.winner] + 1} to {found.within}"
    else:
        chance = found.estimate["bee"]
        result = f"**open**: not the Bees within {found.safe['bee']}; their estimated chance is {chance:.0%}"
    print(options, result, found.seconds, flush=True)
    changed = ", ".join(f"`{name}: {str(value).lower()}`" for name, value in options.items())
    return f"| {changed or 'the defaults'} | {result} |"


command("analyse", PUZZLE, "--timeout", "180", "--proof", PROOF)
claim = "\n".join(command("check", PROOF).splitlines()[:2])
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
$ hive-solve analyse {PUZZLE} --timeout 180 --proof {PROOF}
$ hive-solve check {PROOF}
{claim}
```

A player can follow this [plan](../puzzles/opening/breed-then-lay.plan.yaml), which wins as fast. Breed
for five turns where no wasp can get at the brood, which gives ten workers. Then lay ten honey cells that
no wasp has in a straight line, and ten more that join them.

## The lower bound: a lemma

The lemma `too-little-honey` in the [spec](../specs/bees-and-wasps.yaml) prices actions, workers and
brood at the most honey that they could bring in. For six turns, five actions and two workers come
to 176 ninths of a cell, and the goal is 180. Z3 proves by induction that no move raises that sum,
so the Bees cannot win in six turns even if the Wasps help. The certificate holds that induction too.

## Other readings, goals and boards

One option is changed at a time. `analyse` has {SECONDS} s on two cores, learning included, and stops after
{SECONDS_WITH_A_WIN} s if it has a win. Both ends of a range are proved.

| change | who wins by force, in how many turns |
|---|---|
{rows}
""",
)
