"""The symmetries of a position, as kernels/transpositions.py reads them."""

from __future__ import annotations

from array import array

from hive_model.core.ir import Sort
from hive_model.core.rules import Rules, State
from hive_solver.engines.native.layout import StateLayout
from hive_solver.positions.symmetry import symmetries_of


def mirror_list(rules: Rules, state: State) -> array[int] | None:
    """A count, and for each symmetry the place to which it takes each bit of a state. None if there is none.

    Only below a symmetric position does a search meet both a state and its mirror image at all often.
    """
    mappings, layout = symmetries_of(rules, state), StateLayout(rules)
    firsts = [64 * layout.first_word(i) for i, v in enumerate(rules.variables) if v.sort is Sort.SET]
    listed = array("q", [len(mappings)])
    for mapping in mappings:
        places = list(range(64 * layout.words))
        for first in firsts:
            places[first : first + len(mapping)] = [first + image for image in mapping]
        listed.extend(places)
    return listed if mappings else None
