"""A file's name must not promise another format than the one that is written."""

from __future__ import annotations

from pathlib import Path

from hive_model.core.errors import InputError

_WRITTEN_BY = {
    ".svg": "show --svg",
    ".png": "show --png",
    ".pdf": "book --out",
    ".html": "book --out",
    ".htm": "book --out",
}
_PICTURES = (".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".eps")
_NEVER_WRITTEN = (*_PICTURES, ".csv", ".tsv", ".xls", ".xlsx", ".doc", ".docx", ".odt", ".zip", ".gz")


def refuse_other_format(output: Path | None, *suffixes: str) -> None:
    """`suffixes` are those of the formats that can be written. A name that promises none is left alone."""
    suffix = output.suffix.lower() if output and not output.is_dir() else ""
    if suffix not in suffixes and (suffix in _WRITTEN_BY or suffix in _NEVER_WRITTEN):
        fix = f"end the name in {' or '.join(suffixes)}"
        if suffix in _WRITTEN_BY:
            fix += f"; `hive-solve {_WRITTEN_BY[suffix]}` writes {suffix}"
        raise InputError(f"{output} would not be the {suffix[1:].upper()} file that its name says", fix=fix)
