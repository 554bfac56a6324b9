"""Several files after one flag, as a shell writes `--puzzles *.yaml`. Typer takes only one for each."""

from __future__ import annotations

import os

FLAGS = ("--puzzles", "--scenarios", "--exclude")


def with_flags_repeated(words: list[str]) -> list[str]:
    """Turn `--puzzles a b` into `--puzzles a --puzzles b`. A game that follows stays an argument."""
    spread: list[str] = []
    for index, word in enumerate(words):
        if word == "--":
            return spread + words[index:]
        if len(spread) > 1 and spread[-2] in FLAGS and not word.startswith("-") and not _names_a_game(word):
            spread.append(spread[-2])
        spread.append(word)
    return spread


def _names_a_game(word: str) -> bool:
    from hive_model.files.decoding import read_text
    from hive_model.files.specs import looks_like_a_spec, shipped_name

    if shipped_name(word):
        return True
    if os.path.isfile(word):  # noqa: PTH113 (Path raises for a long name)
        return looks_like_a_spec(read_text(word))
    return not any(mark in word for mark in "./")  # a misspelt game is told the nearest
