"""An HTML page that holds its own styles and scripts, and may run no others."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

from hive_solver.render.svg import xml

_WIDGET = ("widget.css", "dom.js", "board.js", "picker.js")


def page(
    title: str, body: str, data: object, package: str, names: Sequence[str], online: bool = False
) -> str:
    """`names` are the package's styles and scripts. They follow the widget's, and share one scope with them.

    The scripts find `data` in the element #data. Only an `online` page may ask its server for more.
    """
    sources = [files(__package__) / name for name in _WIDGET] + [files(package) / name for name in names]
    style, script = (
        "\n".join(source.read_text("utf-8") for source in sources if source.name.endswith(ending))
        for ending in (".css", ".js")
    )
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:"
    # No `<` may stand in a script element's text, or a title or a move's name could close it.
    packed = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}{"; connect-src 'self'" if online else ""}">
<title>{xml(title)}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
{body}
<script type="application/json" id="data">{packed}</script>
<script>{script}</script>
</body>
</html>
"""


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
