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
from hive_model.spec.values import Function, Value, mismatch

_NOTATION = re.compile(r"(?:[a-z0-9 +*=/.@-]|\{\w+\})+", re.ASCII)


def ground_moves(section: Node, language: Language) -> tuple[MoveKind, ...]:
    """The kinds of the rules. `language.kinds` gets them before any is split by its `ends_turn`."""
    endings: dict[MoveKind, Node] = {}
    for name, node in section.entries().items():
        fields = node.fields(["by", "when", "notation", "ends_turn", "requires", "effects"], ["notation"])
        kinds = [
            _kind(name, player, fields, language) for player in language.chosen_players(fields.get("by"))
        ]
        if "ends_turn" in fields:
            endings |= dict.fromkeys(kinds, fields["ends_turn"])
        if applies(fields, language.scope()):
            for kind in kinds:
                _refuse_twin(kind, language.kinds, fields["notation"])
            language.kinds += kinds
        language.move_names += (name,)
        _refuse_too_many(language.kinds, node)
    ends = {kind: _ending(kind, node, language) for kind, node in endings.items()}
    kinds = [part for kind in language.kinds for part in _split(kind, ends.get(kind, build.TRUE), language)]
    _refuse_too_many(kinds, section)
    if all(kind.ends_turn for kind in kinds):  # no turn is ever under way
        return tuple(kinds)
    return tuple(
        replace(kind, effects={**kind.effects, UNDERWAY: build.truth(not kind.ends_turn)}) for kind in kinds
    )


def _refuse_too_many(kinds: list[MoveKind], node: Node) -> None:
    if len(kinds) > limits.MOVE_KINDS:
        raise node.error(
            f"the players have more kinds of move between them than the limit of {limits.MOVE_KINDS}"
        )


def _ending(kind: MoveKind, node: Node, language: Language) -> Expr:
    """The condition under which the move ends the turn, read in the state before it."""
    if node.is_flag:
        return build.truth(node.flag())

    def after(value: Value) -> Value:
        """write after(expression)"""
        if not isinstance(value, Expr):
            raise mismatch("a condition, a number or a set of sites", value)
        return language.after({**kind.effects, UNDERWAY: build.TRUE}, [value])[0]

    scope = language.scope(kind.player)
    names: dict[str, Value] = {param: build.param(param) for param in kind.params}
    if "after" not in scope.shared:  # a spec may have its own use for the name
        names = {"after": Function(after), **names}
    return language.finished(scope.binding(names).expression(node))


def _split(kind: MoveKind, ends: Expr, language: Language) -> list[MoveKind]:
    """One kind that ends the turn and one that does not, so that no back end knows of the condition."""
    if ends.op is Op.CONST:
        return [replace(kind, ends_turn=bool(ends.value))]
    return [
        with_requirements(
            replace(kind, ends_turn=stops),
            [*kind.requirements, Requirement("ends_turn", holds, (reason,), is_stated=False)],
            language.board.everywhere,
        )
        for stops, holds, reason in (
            (True, ends, "the turn goes on after this move"),
            (False, build.not_(ends), "this move ends the turn"),
        )
    ]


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
    kind = MoveKind(name, player, notation, params, (), (), build.TRUE, effects, True)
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
            raise node.error(cause, "give one another notation, or merge them with an `if`")
