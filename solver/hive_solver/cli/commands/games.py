from __future__ import annotations

from typing import Annotated

import typer

from hive_model.files.specs import find_spec, shipped_games
from hive_model.spec.nodes import prose
from hive_model.spec.options import Option
from hive_model.spec.spec import Spec
from hive_solver.cli.arguments import Json
from hive_solver.cli.output import emit, say, table
from hive_solver.render.scene import option_text


def command(
    games: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAME]...", help="Shipped games, or specs' paths.  [default: all shipped]"),
    ] = None,
    as_json: Json = False,
) -> None:
    for index, name in enumerate(games or shipped_games()):
        spec = find_spec(name)
        if as_json:
            options = {name: _option_record(option) for name, option in spec.options.items()}
            emit({"name": spec.name, "title": spec.title, "options": options, "themes": _themes(spec)})
            continue
        if index:
            say()
        say((spec.name, "bold"), f"  {spec.title}")
        if spec.options:
            table(
                ["option", "default", "values", "meaning"],
                ([name, option_text(o.default), _choices(o), o.about] for name, o in spec.options.items()),
            )
        if themes := _themes(spec):
            table(["theme", "meaning"], themes.items())


def _option_record(option: Option) -> dict[str, object]:
    record: dict[str, object] = {"about": option.about, "default": option.default}
    if option.values:
        record["values"] = option.values
    if not option.values or isinstance(option.default, tuple):
        record |= {"min": option.least, "max": option.most}
    return record


def _choices(option: Option) -> str:
    listed = ", ".join(map(option_text, option.values))
    if isinstance(option.default, tuple):
        return f"{option.least} to {option.most} of {listed}"
    return listed or f"{option.least} to {option.most}"


def _themes(spec: Spec) -> dict[str, str]:
    declared = {name: node.entries() for name, node in spec.section("themes").entries().items()}
    return {name: prose(fields, "about") for name, fields in declared.items()}
