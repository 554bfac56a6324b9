"""The `hive-solve` program: finds the command, runs it, and turns every ending into an exit code."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from hive_model.core.errors import InputError
from hive_solver.cli import commands, watchdog
from hive_solver.cli.commands import SUMMARIES
from hive_solver.cli.file_lists import with_flags_repeated
from hive_solver.cli.output import ClosedPipeError, Warnings, complain, prepare_streams, say
from hive_solver.cli.status import Code
from hive_solver.runtime import memory
from hive_solver.runtime.budget import LimitError
from hive_solver.runtime.notices import LOGGER
from hive_solver.runtime.threads import drop_at_exit, finish_preparations, is_preparing

PROGRAM = "hive-solve"
COMPLETING = "_HIVE_SOLVE_COMPLETE"
OWN_FLAGS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


def run_as_program() -> int:
    """`main`, in a process that does nothing else."""
    code = main()
    if code in (Code.NEGATIVE, Code.BAD_INPUT, Code.UNKNOWN) and is_preparing():
        from hive_solver.cli.progress import Progress

        with Progress("compiling the rules for the next run"):  # or short timeouts would never get further
            finish_preparations()
    drop_at_exit(code)
    return code


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        try:
            memory.setting()
            _run(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            if watchdog.interrupted.is_set():
                raise KeyboardInterrupt
    except SystemExit as ending:
        if isinstance(ending.__context__, BrokenPipeError):  # in Typer's own output, such as the help
            return Code.CLOSED_PIPE
        return int(ending.code or 0)
    except InputError as error:
        complain(error)
        return Code.BAD_INPUT
    except LimitError as error:
        complain(error, label="unknown")
        return Code.UNKNOWN
    except MemoryError:
        complain("the memory ran out", label="unknown")
        return Code.UNKNOWN
    except KeyboardInterrupt:
        return Code.INTERRUPTED
    except (ClosedPipeError, BrokenPipeError):
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Code.CLOSED_PIPE
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        return Code.BAD_INPUT
    except Exception:
        # Python's own code for this is 1, which here would read as a negative answer.
        for line in traceback.format_exc().splitlines():
            complain(line, label=None)
        return Code.BUG
    return Code.DONE


def _run(arguments: list[str]) -> None:
    app = typer.Typer(
        callback=_program,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    if arguments[:1] == ["analyze"]:
        arguments[0] = "analyse"
    if arguments and arguments[0] not in (*OWN_FLAGS, *SUMMARIES):
        _refuse_misspelt_command(arguments[0])
        arguments.insert(0, "solve")
    chosen = arguments[0] if arguments and arguments[0] in SUMMARIES else None
    for name in [chosen] if chosen else SUMMARIES:
        is_used = name == chosen or COMPLETING in os.environ
        command = import_module(f"{commands.__name__}.{name}").command if is_used else lambda: None
        app.command(name, help=SUMMARIES[name])(command)
    LOGGER.handlers[:] = [Warnings()]
    typer.main.get_command(app).main(with_flags_repeated(arguments) or ["--help"], prog_name=PROGRAM)


def _refuse_misspelt_command(word: str) -> None:
    if word.isalpha() and not os.path.lexists(word):
        from difflib import get_close_matches

        nearest = get_close_matches(word.lower(), SUMMARIES, n=1)
        fix = f"did you mean {nearest[0]}?" if nearest else f"the commands are {', '.join(SUMMARIES)}"
        raise InputError(f"{word} is neither a command nor a file", fix=fix)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"{PROGRAM} {version(PROGRAM)}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Solve puzzles and verify rules, for any game that has a spec.

    `hive-solve FILE...` means `hive-solve solve FILE...`; `hive-solve examples` gives you files to try.

    Exit codes: 0 done, 1 a negative answer, 2 bad input, 3 a limit ran out.
    """
