"""`verify` on claims that need an invariant or a long game, each from an empty cache."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from speed import PROGRAM

CROWDING = str(Path(__file__).parent.parent / "specs" / "house-rules" / "bees-and-wasps-crowding.yaml")
HELPERS = ["open-babies-are-new", "propolis-is-conserved"]
CLAIMS = [  # the spec, the property, its claim if the spec does not state it, and the target
    ("bees-and-wasps", "no-jelly-on-babies", None, "proved within 60 s"),
    (CROWDING, "colony-is-capped", None, "proved within 60 s"),
    (CROWDING, "workers-are-capped", "workers <= 12", "proved"),
    ("bees-and-wasps", "few-workers", "workers < 30", "refuted"),
]

if __name__ == "__main__":
    for base, name, claim, target in CLAIMS:
        helpers = [*HELPERS, *(["colony-is-capped"] if claim and base == CROWDING else [])]
        spec = {"extends": base, "remove": [f"properties.{helper}" for helper in helpers]}
        spec |= {"properties": {name: {"from": "start", "always": claim}}} if claim else {}
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HIVE_SOLVE_CACHE"] = folder
            path = Path(folder) / "bare.json"
            path.write_text(json.dumps(spec))
            began = time.perf_counter()
            command = [*PROGRAM, "verify", path, "--only", name, "--json"]
            out = subprocess.run(
                command, capture_output=True, check=False
            ).stdout  # a refutation exits with 1
            seconds = time.perf_counter() - began
        found = json.loads(out)
        print(
            f"{name}: {found['status']} in {seconds:.0f} s (target: {target}); {found['method']}", flush=True
        )
