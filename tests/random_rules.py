"""Random rules in the spec language, and their meaning worked out with Python's own sets."""

import json
from itertools import permutations

from hive_model.files.game import game_from_text

STEPS = {"up": (0, 1), "down": (0, -1), "right": (1, 0), "left": (-1, 0)}


def a_site(rng, sites):
    return rng.choice([*sites, *sites, "king"])


def a_set(rng, sites, depth):
    if depth <= 0:
        return rng.choice([*sites, "king", "mine", "yours", "mine", "yours", "sites", "rim"])
    one, two, name = a_set(rng, sites, depth - 1), a_set(rng, sites, rng.randrange(depth)), f"s{depth}"
    inner, direction = [*sites, name], json.dumps(rng.choice(list(STEPS)))
    return rng.choice(
        [
            lambda: f"({one} | {two})",
            lambda: f"({one} & {two})",
            lambda: f"({one} - {two})",
            lambda: f"(sites - {one})",
            lambda: f"near({one})",
            lambda: f"step({one}, {direction})",
            lambda: f"ray({one}, {direction}, through={two})",
            lambda: f"walk({one}, {rng.randint(2, 3)}, through={two})",
            lambda: f"group({one}, within={two})",
            lambda: f"({one} if {a_condition(rng, sites, depth - 1)} else {two})",
            lambda: f"union({name} for {name} in {one} if {a_condition(rng, inner, depth - 1)})",
            lambda: f"union({a_set(rng, inner, depth - 1)} for {name} in {two})",
        ]
    )()


def a_number(rng, sites, depth):
    if depth <= 0:
        return rng.choice(["score", "0", "1", "2", "3"])
    one, two = a_number(rng, sites, depth - 1), a_number(rng, sites, rng.randrange(depth))
    return rng.choice(
        [
            lambda: f"count({a_set(rng, sites, depth - 1)})",
            lambda: f"({one} + {two})",
            lambda: f"({one} - 2 * {two})",
            lambda: f"min({one}, {two})",
            lambda: f"({one} if {a_condition(rng, sites, depth - 1)} else {two})",
        ]
    )()


def a_condition(rng, sites, depth):
    if depth <= 0:
        return rng.choice(["lit", *[f"({a_site(rng, sites)} in {a_set(rng, sites, 0)})"] * 4])
    one, two, name = (
        a_condition(rng, sites, depth - 1),
        a_condition(rng, sites, rng.randrange(depth)),
        f"q{depth}",
    )
    some = a_set(rng, sites, depth - 1)
    return rng.choice(
        [
            lambda: f"(not {one})",
            lambda: f"({one} and {two})",
            lambda: f"({one} or {two})",
            lambda: f"({a_site(rng, sites)} in {a_set(rng, sites, depth)})",
            lambda: f"({a_site(rng, sites)} not in {some})",
            lambda: f"(not ({some} & {a_set(rng, sites, depth - 1)}))",
            lambda: f"({some} {rng.choice(['<=', '=='])} {a_set(rng, sites, 0)})",
            lambda: (
                f"({a_number(rng, sites, depth)} {rng.choice(['<', '==', '>='])} {a_number(rng, sites, 0)})"
            ),
            lambda: f"has_group({some}, 3)",
            lambda: (
                f"{rng.choice(['any', 'all'])}({a_condition(rng, [*sites, name], depth - 1)} "
                f"for {name} in {some})"
            ),
        ]
    )()


class RandomGame:
    """`moves` kinds, each with one random requirement and one random effect."""

    def __init__(self, rng, width, height, moves):
        self.cells = {f"{chr(96 + x)}{y}": (x, y) for x in range(1, width + 1) for y in range(1, height + 1)}
        self.moves = {
            f"m{i}": (
                a_condition(rng, ["start", "end"], 3),
                rng.choice(["mine", "yours"]),
                a_set(rng, ["start", "end"], 2),
            )
            for i in range(moves)
        }
        spec = {
            "board": {
                "coordinates": {"x": f"range(1, {width + 1})", "y": f"range(1, {height + 1})"},
                "name": "{letter(x)}{y}",
                "directions": {
                    "up": {"step": [0, 1], "opposite": "down"},
                    "right": {"step": [1, 0], "opposite": "left"},
                },
                "draw": {"style": "squares", "x": "x", "y": "y"},
            },
            "players": ["red", "blue"],
            "regions": {"rim": {"where": "x == 1"}},
            "state": {
                name: {"type": kind}
                for name, kind in {
                    "mine": "sites",
                    "yours": "sites",
                    "king": "site",
                    "score": "count",
                    "lit": "flag",
                }.items()
            },
            "moves": {
                name: {
                    "notation": f"{name} {{start}}-{{end}}",
                    "requires": {"random": {"holds": holds, "else": "no"}},
                    "effects": f"{variable} = {value}",
                }
                for name, (holds, variable, value) in self.moves.items()
            },
            "wins": {
                "red": {"by": "red", "holds": "king in mine - yours"},
                "blue": {"by": "blue", "holds": "king in near(yours) - mine - yours"},
            },
        }
        self.game = game_from_text(json.dumps(spec, indent=1), "random.json")

    def position(self, rng):
        some = {name: [cell for cell in self.cells if rng.random() < 0.4] for name in ("mine", "yours")}
        king = rng.choice([None, *self.cells])
        return some | {
            "to_move": rng.choice(["red", "blue"]),
            "king": king,
            "score": rng.randrange(4),
            "lit": rng.random() < 0.5,
        }

    def value(self, text, written, **sites):
        cells = set(self.cells.values())

        def beside(cell):
            return {(cell[0] + dx, cell[1] + dy) for dx, dy in STEPS.values()} & cells

        def step(origins, direction):
            return Sites(
                {(x + STEPS[direction][0], y + STEPS[direction][1]) for x, y in origins.cells} & cells
            )

        def ray(origins, direction, through):
            first = step(origins, direction)
            return first | ray(first & through, direction, through) if first else first

        def walk(origins, steps, through):
            paths = [(cell,) for cell in origins.cells]
            for _ in range(steps):
                open_paths = (path for path in paths if len(path) == 1 or path[-1] in through.cells)
                paths = [
                    (*path, cell) for path in open_paths for cell in beside(path[-1]) if cell not in path
                ]
            return Sites(path[-1] for path in paths)

        def near(origins):
            return Sites(other for cell in origins.cells for other in beside(cell))

        def group(seeds, within):
            grown = (seeds & within) | (near(seeds & within) & within)
            return grown if grown == seeds else group(grown, within)

        def named(names):
            return Sites(self.cells[name] for name in names if name)

        names = {"step": step, "ray": ray, "walk": walk, "near": near, "group": group, "count": len}
        names["has_group"] = lambda within, size: any(len(group(site, within)) >= size for site in within)
        names["union"] = lambda sets: Sites(cell for one in sets for cell in one.cells)
        names |= {"sites": Sites(cells), "rim": Sites(cell for cell in cells if cell[0] == 1)}
        names |= {
            "mine": named(written["mine"]),
            "yours": named(written["yours"]),
            "king": named([written["king"]]),
        }
        names |= {
            "score": written["score"],
            "lit": written["lit"],
            **{k: named([v]) for k, v in sites.items()},
        }
        return eval(text, names)

    def pairs(self):
        return [*permutations(self.cells, 2), *((cell, cell) for cell in self.cells)]


class Sites:
    def __init__(self, cells):
        self.cells = frozenset(cells)

    def __iter__(self):
        return (Sites([cell]) for cell in self.cells)

    def __len__(self):
        return len(self.cells)

    def __contains__(self, site):
        return bool(self.cells & site.cells)

    def __eq__(self, other):
        return self.cells == other.cells

    def __le__(self, other):
        return self.cells <= other.cells

    def __or__(self, other):
        return Sites(self.cells | other.cells)

    def __and__(self, other):
        return Sites(self.cells & other.cells)

    def __sub__(self, other):
        return Sites(self.cells - other.cells)
