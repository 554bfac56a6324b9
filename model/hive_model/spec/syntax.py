"""Parsing. The syntax is Python's, and so is the parser; nothing that it returns is ever run."""

from __future__ import annotations

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

from hive_model.core import limits
from hive_model.core.errors import InputError, Location
from hive_model.spec.nodes import Node

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212\u00a0", "''\"\"--- ")
"""What a word processor makes of quotes, minus signs and spaces."""


@dataclass(frozen=True)
class Source:
    """A stretch of a scalar in a spec, and where its parts stand in the file."""

    node: Node
    text: str
    offset: int = 0
    """From an index into `text` to one into the scalar."""

    @classmethod
    def of_expression(cls, node: Node, start: int = 0, stop: int | None = None) -> Source:
        # The brackets let an expression run over several lines.
        return cls(node, f"({node.text()[start:stop]}\n)", start - 1)

    def place(self, line: int, column: int) -> Location | None:
        before = sum(len(text) + 1 for text in self.text.split("\n")[: line - 1])
        return self.node.place(max(0, before + column + self.offset))

    def statements(self) -> list[ast.stmt]:
        if len(self.text) > limits.EXPRESSION_CHARACTERS:
            raise self.node.error(
                f"this is longer than the limit of {limits.EXPRESSION_CHARACTERS} characters"
            )
        try:
            return _parse(self.text)
        except SyntaxError as error:
            where = self.place(error.lineno or 1, (error.offset or 1) - 1)
            raise InputError(f"this does not parse ({error.msg})", where, "the syntax is Python's") from None
        except (ValueError, RecursionError, MemoryError):
            raise self.node.error(
                "this does not parse: it is nested too deeply or holds a null character"
            ) from None

    def expression(self) -> ast.expr:
        match self.statements():
            case [ast.Expr(value)]:
                return value
        raise self.node.error("expected one expression")


@lru_cache(maxsize=2048)
def _parse(text: str) -> list[ast.stmt]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text.translate(_TYPOGRAPHY)).body


def template_parts(node: Node) -> list[str | Source]:
    """Text, and the expressions that stand in it between braces."""
    text, found, done = node.text(), list[str | Source](), 0
    for hole in re.finditer(r"\{((?:[^{}]|\{[^{}]*\})*)\}", text):
        found += [text[done : hole.start()], Source.of_expression(node, *hole.span(1))]
        done = hole.end()
    return [*found, text[done:]]
