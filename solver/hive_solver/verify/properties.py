"""The `properties` section of a spec."""

from __future__ import annotations

import ast
from collections.abc import Container, Iterator
from contextlib import suppress

from hive_model.core import build
from hive_model.core.build import and_, not_
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Sort
from hive_model.core.rules import MOVER, UNDERWAY, Move, MoveKind
from hive_model.files.game import Game, Position, game_of
from hive_model.files.puzzle import typed_moves
from hive_model.spec.language import per_player
from hive_model.spec.moves import applies
from hive_model.spec.nodes import Node, prose
from hive_model.spec.values import Function, Value, mismatch
from hive_solver.verify.claims import Aim, Claim, PlayClaim
from hive_solver.verify.formulas import Formulas, Situation
from hive_solver.verify.vocabulary import state_names

FORMS = ("always", "never", "possible", "reachable", "still_possible", "must_end")
_COMMON = ["about", "when", "options", "from"]
_OF_WHOLE_GAMES = {"reachable": ["via"], "still_possible": ["per", "given"], "must_end": []}
"""These forms are about games from the start, and take only these fields beside the common ones."""
FIELDS = [*_COMMON, "per", "move", "given", *FORMS, "via"]


def intentions(game: Game) -> dict[str, Node]:
    """For each built-in check that the spec expects to fail, the condition under which it may."""
    entries = game.spec.section("properties").entries()
    fields = {name: node.fields([*FIELDS, "intended"]) for name, node in entries.items()}
    return {
        name: entries[name].fields(["about", "intended"], ["intended"])["intended"]
        for name in entries
        if "intended" in fields[name]
    }


def stated_claims(game: Game, only: Container[str] | None = None) -> list[tuple[Game, Claim | PlayClaim]]:
    """Each with the game that it is about, since a property may set options of its own."""
    found, intended = list[tuple[Game, Claim | PlayClaim]](), intentions(game)
    for name, node in game.spec.section("properties").entries().items():
        if name in intended or (only is not None and name not in only):
            continue
        fields = node.fields(FIELDS)
        if sum(form in fields for form in FORMS) != 1:
            raise node.error(f"the property {name} needs exactly one of {', '.join(FORMS)}")
        form, own = next(form for form in FORMS if form in fields), game
        if form in _OF_WHOLE_GAMES:
            node.fields([*_COMMON, form, *_OF_WHOLE_GAMES[form]], what=f"a field of a `{form}` property")
            if "from" in fields:
                fields["from"].choice(["start"], f"a value of `from` for `{form}`")
        if "options" in fields:
            chosen = {key: Node.of(value) for key, value in game.changed_options.items()}
            chosen |= fields["options"].fields(game.spec.options, what="an option of this game")
            own = game_of(game.spec, Node(chosen))
        own.language.allow_more_work()
        if applies(fields, own.language.scope()):
            found.append((own, (_of_games if form in _OF_WHOLE_GAMES else _claim)(name, form, fields, own)))
    return found


def is_position(position: Position) -> Expr:
    """The condition that a state is this position, in all that a file states of it."""
    rules, state = position.game.rules, position.state
    inside = state[UNDERWAY] and not position.is_finished
    values = zip(rules.variables, state, strict=True)
    tests = [build.equal(v.expr, build.const(v.sort, value)) for v, value in values if v.stored or inside]
    if position.is_finished and not (rules.repetition and state[rules.repetition.flag]):
        # Whose turn it would be is no part of a finished game.
        results = zip(position.game.players, rules.won, strict=True)
        return and_(
            *tests, rules.finished, *(won if p in position.winners else not_(won) for p, won in results)
        )
    underway = build.equal(rules.variables[UNDERWAY].expr, build.truth(bool(inside)))
    return and_(*tests, underway, not_(rules.finished), Formulas(rules).to_move(state[MOVER]))


def _of_games(name: str, form: str, fields: dict[str, Node], game: Game) -> Claim | PlayClaim:
    about, language = prose(fields, "about"), game.language
    if form == "reachable":
        hint, fault = _hint(fields.get("via", Node(None)), game)
        cases = [Situation(is_position(game.position(fields[form])))]
        return Claim(name, about, cases, happens=True, from_start=True, hint=hint, hint_fault=fault)
    if form == "must_end":
        if language.expression(fields[form]) is not build.TRUE:
            raise fields[form].error("must_end can only be true", "write `must_end: true`")
        return PlayClaim(name, about, None)
    aims = []
    for player in game.players if per_player(fields) else [""]:
        language.allow_more_work()
        names = state_names(game, Formulas(game.rules))
        names |= {"player": language.player(game.players.index(player))} if player else {}
        nodes = [fields[key] for key in (form, "given") if key in fields]
        goal, *given = (language.expression(node, Sort.BOOL, None, **names) for node in nodes)
        aims.append(Aim(goal, and_(not_(game.rules.finished), *given), player))
    return PlayClaim(name, about, aims)


def _claim(name: str, form: str, fields: dict[str, Node], game: Game) -> Claim:
    formulas, cases, premises = Formulas(game.rules), [], []
    guards = [fields["given"]] if "given" in fields else []
    supposed = _supposition(fields[form]) if form == "always" else []
    for index, mover, names in _settings(fields, game, formulas):
        game.language.allow_more_work()
        body, *given = (
            game.language.finished(game.language.scope(mover).binding(names).expression(node))
            for node in (fields[form], *guards, *supposed)
        )
        here = formulas.to_move(mover) if index is None else formulas.legal(game.rules.kinds[index])
        premises.append(Situation(formulas.on_turn(mover, here, *given), index))
        cases.append(
            Situation(formulas.on_turn(mover, here, *given, not_(body) if form == "always" else body), index)
        )
    origin = fields["from"].choice(["start", "anywhere"], "a value of `from`") if "from" in fields else ""
    hint, fault = _hint(fields.get("via", Node(None)), game)
    return Claim(
        name,
        prose(fields, "about"),
        cases,
        happens=form == "possible",
        from_start=origin == "start",
        premise=premises if guards or supposed or "move" in fields else None,
        hint=hint,
        hint_fault=fault,
    )


def _settings(
    fields: dict[str, Node], game: Game, formulas: Formulas
) -> Iterator[tuple[int | None, int, dict[str, Value]]]:
    """Each kind of move (or none), mover and meaning of the names that the property covers."""
    players, language = range(len(game.players)), game.language
    each: list[dict[str, Value]] = (
        [{"player": language.player(p)} for p in players] if per_player(fields) else [{}]
    )
    moves = fields["move"].words() if "move" in fields else []
    chosen = {word.choice([*language.move_names, "any"], "a move of this game") for word in moves}
    for names in each:
        names |= state_names(game, formulas)
        if "move" not in fields:
            yield from ((None, mover, names | {"after": Function(_no_move)}) for mover in players)
        for index, kind in enumerate(game.rules.kinds):
            if chosen & {kind.name, "any"}:
                sites = {name: build.param(name) for name in kind.params}
                yield index, kind.player, {**names, **sites, "after": _after(formulas, kind)}


def _no_move(value: Value) -> Value:
    """write after(expression)"""
    raise InputError("after(...) needs a move", None, "add `move: any`, or the name of a move")


def _after(formulas: Formulas, kind: MoveKind) -> Function:
    def after(value: Value) -> Value:
        """write after(expression)"""
        if not isinstance(value, Expr):
            raise mismatch("a condition, a number or a set of sites", value)
        return formulas.after(kind, value)

    return Function(after)


def _supposition(node: Node) -> list[Node]:
    """The A of a claim written `not A or B`, which is a premise as much as `given` is."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # the compiler reports these
        match ast.parse(f"({node.text()}\n)", mode="eval").body:
            case ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), premise), *_]):
                return [Node(ast.unparse(premise), node.where)]
    return []


def _hint(node: Node, game: Game) -> tuple[list[Move], str]:
    """As much of the line as is legal, and why it stops. Under other options it may be no game."""
    position, line = game.start, []
    try:
        for text, _ in typed_moves(node, game):
            move, position = position.parse_move(text), position.play(text)
            line.append(move)
    except InputError as error:
        return line, f"`via` stops at move {len(line) + 1}: {error.cause}"
    return line, "`via` does not show it" if line else ""
