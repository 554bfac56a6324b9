"""The `moves` section."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from hive_model.core import build, limits
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rewrite import gather, on_board, select
from hive_model.core.rules import UNDERWAY, MoveKind, Requirement
from hive_model.spec.compiler import Scope
from hive_model.spec.language import Language, per_player
from hive_model.spec.nodes import Node

_NOTATION = re.compile(r"(?:[a-z0-9 +*=/.@-]|\{\w+\})+", re.ASCII)


def ground_moves(section: Node, language: Language) -> None:
    """Adds the kinds to `language.kinds`."""
    for name, node in section.entries().items():
        fields = node.fields(["by", "when", "notation", "ends_turn", "requires", "effects"], ["notation"])
        kinds = [
            _kind(name, player, fields, language) for player in language.chosen_players(fields.get("by"))
        ]
        if applies(fields, language.scope()):
            for kind in kinds:
                _refuse_twin(kind, language.kinds, fields["notation"])
            language.kinds += kinds
        language.move_names += (name,)
        if len(language.kinds) > limits.MOVE_KINDS:
            raise node.error(
                f"the players have more kinds of move between them than the limit of {limits.MOVE_KINDS}"
            )


def applies(fields: dict[str, Node], scope: Scope) -> bool:
    return "when" not in fields or bool(scope.fixed(fields["when"], Sort.BOOL))


def requirements(section: Node, language: Language, scope: Scope) -> list[Requirement]:
    found = []
    for name, node in section.entries().items():
        fields = node.fields(["when", "per", "holds", "else"], ["holds", "else"])
        each = [scope.sharing({"player": language.player(p)}) for p in range(len(language.players))]
        for inner in each if per_player(fields) else [scope]:
            holds = language.finished(inner.expression(fields["holds"]))
            reason = language.template(fields["else"], inner)
            if applies(fields, inner) and holds is not build.TRUE:
                found.append(Requirement(name, holds, reason))
    return found


def _kind(name: str, player: int, fields: dict[str, Node], language: Language) -> MoveKind:
    notation = " ".join(fields["notation"].text().split())
    params = tuple(re.findall(r"\{(\w+)\}", notation))
    if (
        not _NOTATION.fullmatch(notation)
        or len(params) > min(2, len(set(params)))
        or re.search(r"\}\d*\{", notation)
    ):
        cause = "a notation is small letters, digits or signs, with at most two different {sites} kept apart"
        raise fields["notation"].error(cause, 'write it like "{start}-{end}" or "drop {cell}"')
    for param in params:
        language.check_new_name(param, fields["notation"])
    scope = language.scope(player).binding({param: build.param(param) for param in params})
    needs = requirements(fields.get("requires", Node(None)), language, scope)
    effects = language.effects(fields.get("effects", Node(None)), scope)
    ends_turn = fields["ends_turn"].flag() if "ends_turn" in fields else True
    effects[UNDERWAY] = build.truth(not ends_turn)
    kind = MoveKind(name, player, notation, params, (), (), build.TRUE, effects, ends_turn)
    return with_requirements(kind, needs, language.board.everywhere)


def with_requirements(kind: MoveKind, needs: Sequence[Requirement], everywhere: int) -> MoveKind:
    domains, playable = solve_for_sites(kind.params, build.and_(*(need.holds for need in needs)), everywhere)
    return replace(kind, requirements=tuple(needs), domains=domains, playable=playable)


def solve_for_sites(params: Sequence[str], condition: Expr, everywhere: int) -> tuple[tuple[Expr, ...], Expr]:
    """The sites open to each parameter in turn, and whether any choice meets the condition."""
    domains: list[Expr] = []
    waiting = list(build.parts(condition, Op.AND))
    for index, name in enumerate(params):
        ready = [part for part in waiting if part.params.isdisjoint(params[index + 1 :])]
        waiting = [part for part in waiting if part not in ready]
        domains.append(
            on_board(select(build.param(name), build.sites(everywhere), build.and_(*ready)), everywhere)
        )
    if not params:
        return (), condition
    ends = domains[0] if len(params) == 1 else gather(build.param(params[0]), domains[0], domains[1])
    return tuple(domains), on_board(build.any_(ends), everywhere)


def _refuse_twin(kind: MoveKind, earlier: list[MoveKind], node: Node) -> None:
    for other in earlier:
        if (other.player, other.shape) == (kind.player, kind.shape):
            cause = f"{kind.name} and {other.name} are written alike, so one move could have two results"
            merge = ", or merge them with an `if`" if kind.ends_turn == other.ends_turn else ""
            raise node.error(cause, f"give one another notation{merge}")
