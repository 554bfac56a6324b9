"""How to play, as HTML, in the words of the spec's `teaching`. Without them it names wins and moves."""

from __future__ import annotations

from hive_model.files.game import Game
from hive_model.spec.moves import applies
from hive_model.spec.nodes import Node
from hive_solver.render import scene, svg
from hive_solver.render.svg import xml


def lesson_paragraphs(game: Game) -> list[str]:
    """The goal, and then the rules, as plain text."""
    game.language.allow_more_work()
    teaching = game.spec.teaching
    goal = _filled(game, teaching["goal"]) if "goal" in teaching else _named_wins(game)
    rules = [*_paragraphs(game, teaching.get("rules", Node(None))), _named_moves(game)]
    if game.spec.base and teaching and teaching == game.spec.base.teaching:
        rules.insert(0, f"These words are those of {game.spec.base.title}. A house rule changes some of it.")
    return [goal, *rules]


def lesson(game: Game) -> str:
    (goal, *rules), teaching = lesson_paragraphs(game), game.spec.teaching
    return (
        f'<p class="goal">{xml(goal)}</p>'
        f'<ul class="things">{_legend(game, teaching.get("things", Node(None)))}</ul>'
        f'<ul class="rules">{"".join(f"<li>{xml(rule)}</li>" for rule in rules)}</ul>'
    )


def _filled(game: Game, text: Node) -> str:
    template = game.language.template(text, game.language.scope())
    return " ".join(game.interpreter.fill(template, game.rules.start).split())


def _paragraphs(game: Game, section: Node) -> list[str]:
    found = []
    for node in section.entries().values():
        fields = node.fields(["when", "text"], ["text"]) if isinstance(node.value, dict) else {"text": node}
        if applies(fields, game.language.scope()):
            found.append(_filled(game, fields["text"]))
    return found


def _named_wins(game: Game) -> str:
    wins = game.spec.section("wins").entries().items()
    names = [
        name for name, node in wins if applies(node.fields(["by", "when", "holds"]), game.language.scope())
    ]
    return f"The game is won by: {'; '.join(name.replace('-', ' ') for name in names)}."


def _named_moves(game: Game) -> str:
    notations = dict.fromkeys(kind.notation.replace("{", "<").replace("}", ">") for kind in game.rules.kinds)
    return f"Moves are written {', '.join(notations)}."


def _legend(game: Game, section: Node) -> str:
    by_name: dict[str, list[scene.Thing]] = {}
    for thing in scene.things(game.rules):
        by_name.setdefault(game.rules.variables[thing.variable].name, []).append(thing)
    about, lines = section.fields(by_name, what="a variable with a symbol"), []
    for name, things in by_name.items():
        icons = "".join(
            f'<svg viewBox="-25 -25 50 50" role="img" aria-label="{xml(scene.label(game.rules, thing))}">'
            f"{svg.token(thing)}</svg>"
            for thing in things
        )
        meaning = f": {_filled(game, about[name])}" if name in about else ""
        lines.append(f"<li>{icons}<span><b>{xml(things[0].name)}</b>{xml(meaning)}</span></li>")
    return "".join(lines)
