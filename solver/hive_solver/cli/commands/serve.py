from __future__ import annotations

import contextlib
import os
import threading
import time
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from hive_solver.board.opening import opened_file
from hive_solver.board.server import serving
from hive_solver.cli import arguments
from hive_solver.cli.output import complain, emit, say
from hive_solver.cli.status import Code

DEFAULT_PORT = 8361


def command(
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="Puzzles, a game record, a spec or a shipped game.")
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65535, help="0 takes any free port.")
    ] = DEFAULT_PORT,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not start a browser.")] = False,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", metavar="N", min=1, max=1024, help="Cores to use.  [default: all but one]"
        ),
    ] = None,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    as_json: arguments.Json = False,
) -> None:
    opened = opened_file(file and str(arguments.located(Path(file))), arguments.override(game, options))
    if opened["note"]:
        complain(opened["note"], label="warning")
    cores = jobs or max(1, arguments.cores(None) - 1)  # one is left to the browser
    with contextlib.suppress(KeyboardInterrupt), serving(opened, port, cores) as url:
        if as_json:
            emit({"url": url})
        else:
            say(f"The board is at {url} until you press Ctrl-C.")
        if not no_open:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        while True:
            time.sleep(3600)
    os._exit(Code.INTERRUPTED)  # a thread may still be compiling, and nothing is left to write
