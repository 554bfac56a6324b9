"""`extends`: a house rule laid over its base. The nodes keep their places, so errors name the right file."""

from __future__ import annotations

from dataclasses import replace

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.spec.nodes import Node

_NOT_INHERITED = ("format", "name", "title")


def extended(base: dict[str, Node], own: dict[str, Node]) -> dict[str, Node]:
    """The base's sections, less what `remove` names, with the house rule's merged in."""
    kept = Node({name: node for name, node in base.items() if name not in _NOT_INHERITED}, label="the base")
    for path in own.get("remove", Node(None)).words():
        kept = _without(kept, path.text().split("."), path)
    changes = {name: node for name, node in own.items() if name not in ("extends", "remove")}
    heading = {name: changes.pop(name) for name in _NOT_INHERITED if name in changes}
    return heading | _merged(kept.entries(), changes, ())


def _name(key: str) -> str:
    """A definition is named without its parameters."""
    return key.partition("(")[0].strip()


def _without(node: Node, path: list[str], asked: Node) -> Node:
    entries = node.value if isinstance(node.value, dict) else {}
    keys = {_name(key): key for key in entries}
    if path[0] not in keys:
        raise asked.error(
            f"{quoted(asked.value)} cannot be removed: {node.label} has no {quoted(path[0])}",
            nearest(path[0], keys) if keys else "remove the whole of it",
        )
    key = keys[path[0]]
    if path[1:]:
        return replace(node, value=entries | {key: _without(entries[key], path[1:], asked)})
    return replace(node, value={other: entry for other, entry in entries.items() if other != key})


def _merged(base: dict[str, Node], own: dict[str, Node], path: tuple[str, ...]) -> dict[str, Node]:
    """A changed entry keeps its place. A new one goes before the next changed one, or else last."""
    if "more_effects" in own and (path == ("turns", "stuck") or (len(path) == 2 and path[0] == "moves")):
        own = _with_more_effects(base, own)
    known = {_name(key): key for key in base}
    places = {key: [(key, node)] for key, node in base.items()}
    waiting: list[tuple[str, Node]] = []
    for key, node in own.items():
        if (old := known.pop(_name(key), None)) is None:
            waiting.append((key, node))
        else:
            places[old], waiting = [*waiting, (key, _laid_over(base[old], node, (*path, key)))], []
    return dict([*(entry for entries in places.values() for entry in entries), *waiting])


def _laid_over(base: Node, own: Node, path: tuple[str, ...]) -> Node:
    if own.value is None and not own.stray:
        raise InputError(
            f"{path[-1]} has no value",
            own.key_where or own.where,
            f"to drop it write `remove: [{'.'.join(map(_name, path))}]`",
        )
    if isinstance(base.value, dict) and isinstance(own.value, dict):
        return replace(own, value=_merged(base.value, own.value, path))
    return own


def _with_more_effects(base: dict[str, Node], own: dict[str, Node]) -> dict[str, Node]:
    more = own["more_effects"]
    earlier = own.get("effects") or base.get("effects") or Node(None)
    effects = replace(more, value=[*earlier.items(), *more.items()], label="effects")
    return {key: node for key, node in own.items() if key != "more_effects"} | {"effects": effects}
