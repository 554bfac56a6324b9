"""The process. Little is imported before Ctrl-C can be answered quietly."""

import gc
import sys

_INTERRUPTED = 130


def run() -> int:
    try:
        from hive_solver.cli.main import main
        from hive_solver.runtime.threads import drop_at_exit

        code = main()
        drop_at_exit(code)
        gc.freeze()  # or Python looks for garbage several times as it exits
    except KeyboardInterrupt:
        return _INTERRUPTED
    return code


if __name__ == "__main__":
    sys.exit(run())
