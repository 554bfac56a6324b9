"""The options that a spec declares, and a user's choice among them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from hive_model.core import build, limits
from hive_model.core.errors import InputError
from hive_model.core.rules import OptionValue
from hive_model.spec.nodes import Node, prose
from hive_model.spec.values import Value, Word


@dataclass(frozen=True)
class Option:
    name: str
    about: str
    default: OptionValue
    """Its type is the option's: a flag, a number, a word, or a tuple of words."""
    values: tuple[OptionValue, ...] = ()
    """What may be chosen (for a tuple, chosen from); empty for a number in a range."""
    least: int = 0
    most: int = limits.WRITTEN_COUNT

    @classmethod
    def declared(cls, name: str, node: Node) -> Option:
        fields = node.fields(["about", "default", "values", "some_of", "min", "max"])
        about = prose(fields, "about")
        least = fields["min"].integer() if "min" in fields else 0
        most = fields["max"].integer(least) if "max" in fields else limits.WRITTEN_COUNT
        if "some_of" in fields:
            words = tuple(word.text() for word in fields["some_of"].words())
            shape = cls(name, about, (), words, least, min(most, len(words)))
        elif "default" not in fields:
            raise node.error(f"the option {name} has no default", "add `default: ...`")
        elif "values" in fields:
            words = tuple(word.text() for word in fields["values"].words())
            if words and all(word.isdecimal() for word in words):
                shape = cls(name, about, 0, tuple(word.integer() for word in fields["values"].words()))
            else:
                shape = cls(name, about, "", words)
        elif "min" in fields or "max" in fields or fields["default"].text().isdecimal():
            shape = cls(name, about, 0, (), least, most)
        else:
            shape = cls(name, about, False, (False, True))
        default = shape.read(fields["default"]) if "default" in fields else ()
        return cls(name, about, default, shape.values, shape.least, shape.most)

    def read(self, node: Node) -> OptionValue:
        words = [str(value) for value in self.values]
        if isinstance(self.default, bool):
            return node.flag()
        if isinstance(self.default, str):
            return node.choice(words, "a value of this option")
        if isinstance(self.default, int):
            try:
                number = node.integer(self.least, self.most)
            except InputError:
                if words:
                    node.choice(words, "a value of this option")  # for the better message
                raise
            if self.values and number not in self.values:
                raise node.error(f"{self.name} cannot be {number}", f"choose from {', '.join(words)}")
            return number
        chosen = [word.choice(words, "a value of this option") for word in node.words()]
        if len(set(chosen)) < len(chosen):
            raise node.error(f"{self.name} names one value twice", "name each once")
        if chosen and not self.least <= len(chosen) <= self.most:
            raise node.error(f"{self.name} takes {self.least} to {self.most} values, not {len(chosen)}")
        return tuple(word for word in words if word in chosen)

    def in_language(self, value: OptionValue) -> Value:
        among = tuple(map(str, self.values))
        if isinstance(value, tuple):
            return tuple(Word(word, among) for word in value)
        if isinstance(value, str):
            return Word(value, among)
        return build.truth(value) if isinstance(value, bool) else build.number(value)


def choose_options(declared: Mapping[str, Option], chosen: Node) -> dict[str, OptionValue]:
    """Every option's value: the user's, or else the default."""
    fields = chosen.fields(declared, what="an option of this game")
    return {
        name: option.read(fields[name]) if name in fields else option.default
        for name, option in declared.items()
    }
