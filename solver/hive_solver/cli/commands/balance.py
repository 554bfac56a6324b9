from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.files.specs import find_spec
from hive_model.files.writing import write_whole
from hive_model.spec.spec import Spec
from hive_solver.balance import measuring
from hive_solver.balance.chart import chart
from hive_solver.balance.figures import Balance
from hive_solver.balance.variants import Variant, variants
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_list
from hive_solver.cli.output import emit, harmless, plural, say, table
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress
from hive_solver.render.scene import options_text

_GAINS = {"more": "wins more", "less": "wins less", "unclear": "no clear change"}


def command(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A shipped game, or a spec's path.")],
    options: arguments.GameOptions = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V1,V2...", help="Sweep an option; or SPEC,SPEC... to try house rules too."),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="Games for each set of rules.")] = measuring.GAMES,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same figures.")] = 0,
    playouts: Annotated[
        int | None, typer.Option(metavar="N", help="Thought for each turn.  [default: 8 or 64, by the game]")
    ] = None,
    rounds: Annotated[int, typer.Option(metavar="N", help="Rounds of learning.")] = measuring.ROUNDS,
    most_turns: Annotated[
        int, typer.Option(metavar="N", help="A game is unfinished after so many turns.")
    ] = measuring.MOST_TURNS,
    nodes: Annotated[
        int, typer.Option(metavar="N", help="For each search for a forced win; 0 for none.")
    ] = measuring.NODES,
    thought: Annotated[bool, typer.Option(help="Also play games in which one side thinks more.")] = True,
    picture: Annotated[
        Path | None, typer.Option("--chart", metavar="PATH", help="Draw the shares, as .svg or .png.")
    ] = None,
    jobs: arguments.Jobs = None,
    scheduler: arguments.Scheduler = None,
    as_json: arguments.Json = False,
) -> None:
    settings = measuring.Settings(games, seed, playouts, rounds, most_turns, nodes, thought)
    specs, varied = _sweep(find_spec(game), vary or ())
    if picture and picture.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"a chart cannot be written as {picture}", fix="end its name in .svg or .png")
    refuse_overwriting(picture, [file for spec in specs for file in spec.files])
    sets, rows = variants(specs, arguments.pairs(options), varied), list[tuple[str, Balance]]()
    labels = [_label(variant, len(specs) > 1) for variant in sets]
    with Progress("compiling the rules") as progress:

        def report(doing: str) -> None:
            place = f"{len(rows) + 1} of {len(sets)}, " if len(sets) > 1 else ""
            progress.update(f"{place}{labels[len(rows)]}: {doing}")

        for found in measuring.measure(sets, settings, arguments.cores(jobs), scheduler, report):
            with progress.hidden():
                emit(found.to_dict()) if as_json else _show(sets[len(rows)], labels[len(rows)], found)
            rows.append((harmless(labels[len(rows)]), found))
    if len(rows) > 1 and not as_json:
        table(["rules", "shares", "no winner", "turns", "forced"], [_row(*row) for row in rows])
    if picture:
        _write_chart(picture, chart(harmless(specs[0].title), rows))


def _sweep(base: Spec, flags: Sequence[str]) -> tuple[list[Spec], dict[str, list[str]]]:
    """`SPEC,...` adds specs to the base, and `game=SPEC,...` takes its place."""
    added = [word for flag in flags if "=" not in flag for word in _values(flag, flag)]
    pairs = arguments.pairs([flag for flag in flags if "=" in flag], "--vary")
    varied = {name: _values(text, f"{name}={text}") for name, text in pairs.items()}
    if named := [word for word in added if word in base.options]:
        raise InputError(f"--vary {named[0]} has no values", fix=f"write --vary {named[0]}=V1,V2")
    listed = [] if "game" in base.options else varied.pop("game", [])
    return [*([] if listed else [base]), *map(find_spec, [*listed, *added])], varied


def _values(text: str, flag: str) -> list[str]:
    values = [word.strip() for word in text.split(",")]
    if not all(values):
        raise InputError(f"--vary {flag} has an empty value", fix="put one comma between two values")
    return values


def _label(variant: Variant, with_spec: bool) -> str:
    parts = [Path(variant.game.spec.reference).stem] * with_spec + [options_text(variant.options)]
    return ", ".join(filter(None, parts)) or "the defaults"


def _write_chart(path: Path, svg: str) -> None:
    from hive_solver.render.typesetting import as_png

    write_whole(path, as_png(svg) if path.suffix.lower() == ".png" else svg)


def _share(own: dict[str, float]) -> str:
    return f"{own['share']:.1%} ({own['low']:.1%} to {own['high']:.1%})"


def _forced(found: Balance) -> str:
    return (
        f"{found.forced['winner']} wins within {plural(found.forced['within'], 'turn')}"
        if found.forced
        else ""
    )


def _row(label: str, found: Balance) -> list[str]:
    shares = ", ".join(f"{player} {own['share']:.0%}" for player, own in found.shares.items())
    no_winner = (found.draws + found.unfinished) / found.games
    return [label, shares, f"{no_winner:.0%}", f"{found.turns:.1f}", _forced(found) or "none found"]


def _show(variant: Variant, label: str, found: Balance) -> None:
    say((variant.game.spec.title, "bold"), (f"  ({label})", "dim"))
    if found.forced:
        say((f"Proved: {_forced(found)}, against every defence.", "bold green"))
    elif (safe := min(found.safe.values())) == limits.TURNS:
        say((f"Proved: nobody can force a win within {safe} turns.", "bold green"))
    else:
        say("No forced win was found" + (f"; there is none within {plural(safe, 'turn')}." if safe else "."))
    say(f"Estimated from {plural(found.games, 'game')} at {plural(found.playouts, 'playout')} a turn:")
    rows = []
    for player, own in found.shares.items():
        more = found.thought.get(player)
        thought = f"{_share(more)}: {_GAINS[more['gain']]}" if more else ""
        rows.append([player, f"{found.wins[player]:,}", _share(own), thought])
    heads = [f"alone at {more['playouts']} playouts" for more in found.thought.values()]
    table(["player", "wins", "share (95%)", "".join(heads[:1])], rows)
    counts = {"drawn": found.draws, "unfinished": found.unfinished, "different": found.distinct}
    show_list("Games", [f"{count:,} {word}" for word, count in counts.items()], ", ")
    lengths = {"mean": found.turns} | found.length
    show_list("Turns", [f"{word} {value:g}" for word, value in lengths.items()], ", ")
    for index, (player, uses) in enumerate(found.moves.items()):
        listed = [f"{name} {count:.1f}" if count else f"{name} never" for name, count in uses.items()]
        show_list("" if index else "Per game", [f"{player}: {''.join(listed[:1])}", *listed[1:]], ", ")
    say()
