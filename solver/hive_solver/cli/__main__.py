"""The process. Little is imported before Ctrl-C can be answered quietly."""

import gc
import sys

_INTERRUPTED = 130


def run() -> int:
    try:
        from hive_solver.cli import watchdog

        watchdog.start()
        from hive_solver.runtime import memory

        memory.own_process()
        from hive_solver.cli.main import run_as_program

        code = run_as_program()
        gc.freeze()  # or Python looks for garbage several times as it exits
    except KeyboardInterrupt:
        return _INTERRUPTED
    return code


if __name__ == "__main__":
    sys.exit(run())
