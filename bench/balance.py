"""`balance` on full-size Bees and Wasps with its default settings, from an empty cache, on two cores."""

import json
import os
import tempfile

from speed import PROGRAM, timed

COMMAND = [*PROGRAM, "balance", "bees-and-wasps", "--jobs", 2, "--json"]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["HIVE_SOLVE_CACHE"] = cache
        seconds, _, _ = timed([*COMMAND, "--games", 1, "--nodes", 0, "--no-thought"])
        print(f"compiling and learning: {seconds:.0f} s", flush=True)
        seconds, _, out = timed([*COMMAND, "--games", 1, "--no-thought"])
        print(f"forced: {json.loads(out)['forced']} (target: bee), in {seconds:.0f} s", flush=True)
        seconds, _, out = timed([*COMMAND, "--games", 1000])
        found = json.loads(out)
        extra = sum(own["games"] for own in found["thought"].values())
        print(
            f"1,000 games, and {extra} with more thought: {seconds:.0f} s (target: 60); wins: {found['wins']}"
        )
