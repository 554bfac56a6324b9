"""Rebuilds reports/fairness.md. The cache keeps its work, so a run that is stopped goes on where it was."""

import sys
from pathlib import Path

from hive_model import load_game
from hive_model.files.writing import write_whole
from hive_solver import measure_balance
from hive_solver.balance.chart import chart
from hive_solver.render.scene import options_text

REPORTS = Path(__file__).parent.parent
GAMES, NODES, ROUNDS, FEW_ROUNDS, SEAT_PLAYOUTS = 100, 2_000_000, 150, 30, 16
PLAYOUTS = (0, 2)
ONCE = {"feeding": "once"}
VARIANTS = [  # a house rule or None, and the options
    (None, {}),
    (None, ONCE),
    (None, ONCE | {"entry": "anywhere", "sip": "row", "brood_reach": "slide", "brood_counts": True}),
    (None, ONCE | {"wasp_goal": 10}),
    (None, {"wasp_goal": 6}),
    (None, ONCE | {"sip": "row"}),
    (None, ONCE | {"brood_reach": "slide"}),
    (None, ONCE | {"brood_reach": "slide", "sip": "row"}),
    (None, ONCE | {"brood_reach": "slide", "wasp_goal": 16}),
    ("nest", {"nest": 3}),
]


def measured(game, **settings):
    found = measure_balance(game, **{"games": GAMES, "nodes": 0, "thought": False} | settings)
    print(game, settings, found.wins, found.forced, file=sys.stderr, flush=True)
    return found


def variant(house, options):
    spec = REPORTS.parent / "specs" / "house-rules" / f"bees-and-wasps-{house}.yaml" if house else None
    return load_game(spec or "bees-and-wasps", options)


def label(house, options):
    return (options_text(options) or "the defaults") + (" (house rule)" if house else "")


def share(found, player):
    return "{share:.0%} ({low:.0%} to {high:.0%})".format_map(found.shares[player])


def forced(found):
    if found.forced:
        return "{winner} wins within {within}".format_map(found.forced)
    return f"none found; none within {min(found.safe.values())}"


def table(heads, rows):
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [heads, ["---"] * len(heads), *rows])


def lean(results):
    """How far the share that is furthest from a half lies from it."""
    return max(abs(own["share"] - 0.5) for found in results for own in found.shares.values())


def is_fair(results):
    return not results[-1].forced and lean(results) <= 0.1 + 1e-9


def bees_and_wasps():
    rows = {
        label(*rules): [
            measured(variant(*rules), rounds=ROUNDS, playouts=n, nodes=NODES * (n == PLAYOUTS[-1]))
            for n in PLAYOUTS
        ]
        for rules in VARIANTS
    }
    ranked = sorted(rows, key=lambda name: (bool(rows[name][-1].forced), lean(rows[name])))
    fair, nearest = [name for name in ranked if is_fair(rows[name])], rows[ranked[0]]

    def both(player):
        return " and ".join(f"{found.shares[player]['share']:.0%}" for found in nearest)

    answer = (
        f"Of the {len(rows)} sets of rules tried, these pass: {'; '.join(f'`{name}`' for name in fair)}."
        if fair
        else f"None of the {len(rows)} sets of rules tried passes. The nearest is `{ranked[0]}`, "
        f"where the Bees win {both('bee')} at the two strengths, and the Wasps {both('wasp')}."
    )
    drawing = chart(
        f"Bees and Wasps, at {PLAYOUTS[-1]} playouts", [(name, rows[name][-1]) for name in ranked]
    )
    write_whole(REPORTS / "images" / "fairness.svg", drawing)
    heads = [f"{side} at {n} playouts" for n in PLAYOUTS for side in ("Bees", "Wasps")]
    lines = [
        [
            name,
            *(share(found, player) for found in rows[name] for player in found.shares),
            " and ".join(str(found.draws + found.unfinished) for found in rows[name]),
            f"{rows[name][-1].turns:.0f}",
            forced(rows[name][-1]),
        ]
        for name in ranked
    ]
    return answer, table(["rules", *heads, "games with no winner in 200 turns", "turns", "forced win"], lines)


def learning():
    game = variant(None, ONCE)
    rows = [
        [rounds, *(share(measured(game, rounds=rounds, playouts=n), "bee") for n in PLAYOUTS)]
        for rounds in (FEW_ROUNDS, ROUNDS)
    ]
    return table(["rounds of learning", *(f"Bees at {n} playouts" for n in PLAYOUTS)], rows)


def seats():
    rows = []
    for players in (2, 3, 4):
        game = load_game("queen-bee", {"players": players})
        found = measured(game, rounds=FEW_ROUNDS, playouts=SEAT_PLAYOUTS)
        even = sum(found.wins.values()) / found.games / players
        for seat, own in found.shares.items():
            edge = "ahead" if own["low"] > even else "behind" if own["high"] < even else "not told apart"
            rows.append([players, seat, share(found, seat), f"{even:.0%}", edge])
    return table(["players", "seat, in the order of play", "wins", "an even share", "against that"], rows)


if __name__ == "__main__":
    answer, shares = bees_and_wasps()
    write_whole(
        REPORTS / "fairness.md",
        f"""# Which rules are fair?

Rebuild this page with `python reports/build/fairness.py`. The figures are from
[`balance`](../docs/balance.md), with seed 0. A forced win is proved. Each share is an estimate from
{GAMES} games, with its 95% interval, and says only what these players do.

## Bees and Wasps

Rules pass as fair if no forced win is found and each side wins between 40% and 60% at both strengths.

{answer}

{shares}

![The shares at the greater strength](images/fairness.svg)

The rows are in order of nearness to fair, with those that have a forced win last. Each set of rules has
its own guide, learned in {ROUNDS} rounds. "Turns" counts both sides', at the greater strength. A forced
win is in the winner's own turns, and a faster one may exist; each search for one had {NODES:,} nodes. The
rows are a small choice among the [readings](../docs/readings.md), goals and [house
rules](../specs/house-rules), so fair rules may lie elsewhere.

### A share depends on the players

The intervals cover the luck of the games, and not that of the learning. This is `feeding: once` with two
guides:

{learning()}

So try a promising row with more `--rounds` and `--playouts`, and with people, before you print it in a
rulebook.

## The seats in Queen Bee

The guides learned for {FEW_ROUNDS} rounds and had {SEAT_PLAYOUTS} playouts a turn, so these are weak
players. An even share divides the games that were won. With nine intervals, one may miss it by chance.

{seats()}
""",
    )
