"""Rebuilds reports/small-hives.md."""

from pathlib import Path

from hive_model import load_game
from hive_model.files.writing import write_whole
from hive_solver.analysis.outcome import outcome

SECONDS = 10
HIVES = [(2, goal, 3, actions) for goal in (4, 5, 6, 7) for actions in (1, 2, 3, 5)]
HIVES += [(3, goal, 6, actions) for goal in (7, 9, 11) for actions in (2, 5)]


def row(side, bee_goal, wasp_goal, actions):
    options = {"side": side, "bee_goal": bee_goal, "wasp_goal": wasp_goal, "opening_actions": actions}
    found = outcome(load_game("bees-and-wasps", options).start, timeout=SECONDS, jobs=2)
    if found.verdict == "unknown":
        result = f"open: no win for bee in {found.safe['bee']}, none for wasp in {found.safe['wasp']}"
    else:
        result = f"**{found.winner} wins in {found.win_in}**" if found.winner else "**a draw**"
    return f"| {side} | {bee_goal} | {wasp_goal} | {actions} | {result} |"


rows = "\n".join(row(*hive) for hive in HIVES)
write_whole(
    Path(__file__).parent.parent / "small-hives.md",
    f"""# Small hives, from the start

Rebuild this page with `python reports/build/small_hives.py`.

Each row is `outcome` on the start of Bees and Wasps under the default readings, with {SECONDS} s to
answer. A win is the fastest one. Side 2 has 7 cells and side 3 has 19.

Nothing caps the number of workers or wasps, so even 7 cells have endlessly many positions. A table
counts the ones that it did not reach against each player in turn, which can prove a win but seldom
a draw. An open row says how deep the search got, and so depends on the machine.

| `side` | `bee_goal` | `wasp_goal` | `opening_actions` | result |
|---|---|---|---|---|
{rows}
""",
)
