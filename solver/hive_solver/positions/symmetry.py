"""Mirrors and rotations: of a board, and those of them that the rules keep to."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product

from hive_model.core import build
from hive_model.core.board import Board, Routes, members, set_of
from hive_model.core.ir import Expr, Op, Sort, node, walk
from hive_model.core.rewrite import rebuild
from hive_model.core.rules import Move, Rules, State
from hive_solver.positions.conditions import normal_form

Permutation = tuple[int, ...]
_SLACK = 0.05
"""How far from a site an image may fall, as a share of the distance between the closest sites."""


@lru_cache(maxsize=32)
def board_symmetries(board: Board) -> list[Permutation]:
    """The mirrors and rotations of the drawing that keep the edges. The rules need not keep to them."""
    points = [complex(x, y * board.stretch) for x, y in board.points]
    centre = sum(points) / len(points)
    points = [point - centre for point in points]
    slack = _SLACK * min((abs(a - b) for i, a in enumerate(points) for b in points[:i] if a != b), default=1)
    farthest = max(points, key=abs)
    edges, found = set(board.neighbours.paths), {tuple(range(len(points)))}
    # Each symmetry takes the farthest site to one as far away, and that fixes it but for a mirror.
    for target, mirrored in product(points, (False, True)):
        if farthest and math.isclose(abs(target), abs(farthest), abs_tol=slack):
            turn = target / (farthest.conjugate() if mirrored else farthest)
            images = (turn * (point.conjugate() if mirrored else point) for point in points)
            mapping = tuple(
                next((i for i, p in enumerate(points) if abs(p - image) < slack), -1) for image in images
            )
            if sorted(mapping) == list(range(len(points))) and all(
                (mapping[a], mapping[b]) in edges for a, b in edges
            ):
                found.add(mapping)
    return sorted(found)


@lru_cache(maxsize=32)
def symmetries(rules: Rules) -> list[Permutation]:
    """The board's symmetries that map every rule to itself, the identity first."""
    exprs = [
        *rules.out,
        *(expr for update in rules.handover for expr in update.values()),
    ]
    for kind in rules.kinds:
        exprs += [build.and_(*(need.holds for need in kind.requirements)), *kind.effects.values()]
    endings, sites = [*rules.wins, rules.draw], len(rules.board.names)
    return [
        mapping
        for mapping in board_symmetries(rules.board)
        if _images(exprs, mapping) == exprs
        and all(
            image is own or normal_form(image, sites) == normal_form(own, sites)
            for image, own in zip(_images(endings, mapping), endings, strict=True)
        )
    ]


def symmetries_of(rules: Rules, state: State) -> list[Permutation]:
    """The rules' symmetries that leave the state unchanged, without the identity."""
    sets = [
        value for variable, value in zip(rules.variables, state, strict=True) if variable.sort is Sort.SET
    ]
    own = [m for m in board_symmetries(rules.board)[1:] if all(_moved(sites, m) == sites for sites in sets)]
    return [mapping for mapping in own if mapping in symmetries(rules)]


def permuted(rules: Rules, state: State, mapping: Permutation) -> State:
    pairs = zip(rules.variables, state, strict=True)
    return tuple(_moved(value, mapping) if variable.sort is Sort.SET else value for variable, value in pairs)


def permuted_move(move: Move, mapping: Permutation) -> Move:
    return Move(move.kind, tuple(mapping[site] for site in move.sites))


def _moved(sites: int, mapping: Permutation) -> int:
    return set_of(mapping[site] for site in members(sites))


def _images(exprs: list[Expr], mapping: Permutation) -> list[Expr]:
    @lru_cache
    def turned(routes: Routes) -> Routes:
        return Routes.of(tuple(mapping[site] for site in path) for path in routes.paths)

    images: dict[Expr, Expr] = {}
    for expr in walk(exprs):
        args = tuple(images[arg] for arg in expr.args)
        if expr.op is Op.CONST and expr.sort is Sort.SET:
            images[expr] = build.sites(_moved(expr.value, mapping))
        elif expr.op in (Op.REACH, Op.FLOOD):
            images[expr] = node(expr.op, expr.sort, args, turned(expr.value), expr.single)
        elif expr.op is Op.GROUP:
            images[expr] = build.has_group(turned(expr.value[0]), args[0], expr.value[1])
        else:
            images[expr] = rebuild(expr, args)
    return [images[expr] for expr in exprs]
