"""What a kernel may use: memory, a few instructions, and the functions compiled from the rules.

A state is the address of STATE_WORDS words. Functions that move or look ahead take unfinished games.
"""

from collections.abc import Callable
from typing import TypeVar

_F = TypeVar("_F", bound=Callable[..., object])

def inline(function: _F) -> _F: ...
def outline(function: _F) -> _F: ...

# Unsigned arrays, indexed by [address, element].
BYTE: dict[tuple[int, int], int]
HALF: dict[tuple[int, int], int]
WORD: dict[tuple[int, int], int]

def scratch(words: int) -> int:
    """The address of so many words on the stack."""

def mix(a: int, b: int) -> int:
    """The two halves of the full product, combined."""

def lowest(bits: int) -> int:
    """The index of the lowest bit that is set; 64 if none is."""

def population(bits: int) -> int:
    """How many bits are set."""

def prefetch(address: int) -> None: ...
def peek(address: int) -> int:
    """Reads a word that another thread may be writing."""

def publish(address: int, value: int) -> None:
    """Writes a word, after every write before it."""

def exchange(address: int, value: int) -> int:
    """Swaps a word in one step, before every read after it."""

PLAYERS: int
STATE_WORDS: int
PACKED_WORDS: int
ENTRY_WORDS: int
"""Of the transposition table."""
SET_WORDS: int
"""A bit for each word of a state that holds a set of sites. 0 for a game that has no indexed tables."""
MOST_MOVES: int
TAKES: int
WIDE: int
"""A turn may be several moves."""
SEES_LAST_TURN: int
"""Every turn is one move, and `can_win` misses none that wins."""
SHARES_WINS: int
"""Several sides may win at once."""
PLANNED: int
PLAN_WIDTH: int
KEY_WORDS: int

def mover(state: int) -> int: ...
def winner(state: int) -> int:
    """0 unless the game is finished; else as from `play`, without the marks. See protocol.py."""

def are_allies(player: int, other: int) -> int:
    """They are the same player, or in one team."""

def has_won(result: int, player: int) -> int:
    """This result of `play` or `winner` says that the player's side has won."""

def is_out(state: int, player: int) -> int:
    """The player is out, and so is the rest of their team."""

def pack(state: int, packed: int) -> int:
    """Writes PACKED_WORDS words. Returns 0 if the state fits, and then no other that fits has those words."""

def generate(state: int, moves: int) -> int:
    """Writes the legal moves, a word each, and returns their number."""

def count_moves(state: int) -> int: ...
def play(state: int, move: int, after: int) -> int:
    """Writes the state after a generated move. See protocol.py for the result."""

def can_win(state: int) -> int:
    """True only if the mover has one move that wins for their side, and for no other."""

def threatens(state: int, player: int) -> int:
    """A guess, for ordering: the player could win at once if it were their move."""

def replies_lose(state: int, attacker: int) -> int:
    """WINS if after each move the attacker has won or can win at once; else LOSES or UNDECIDED."""

def wins_in_two(state: int) -> int:
    """For a mover who cannot win at once: WINS, LOSES or UNDECIDED."""

def is_legal(state: int, move: int) -> int:
    """For a move that was generated in some state."""

def hopeless(state: int, player: int, turns: int) -> int:
    """A proved lemma says that the player cannot win in so many turns."""

def progress(state: int, player: int) -> int:
    """A guess from the win conditions, which grows as the player nears one."""

def quantity(state: int, index: int) -> int:
    """One of the numbers that the kernel was compiled with. The game may be finished."""

def touches_goal(state: int, other: int, player: int) -> int:
    """The states differ in something that the player's win conditions read."""

def plan_rank(state: int, move: int, turns: int) -> int:
    """Negative for a move that the plan leaves out; higher ones are tried first."""

def all_sites() -> int: ...
def sites_of(state: int, player: int) -> int:
    """In a game of placement: the player's sites, as one word. In other games these three give 0."""

def wins_with(player: int, sites: int) -> int:
    """In a game of placement: these sites meet the player's win condition."""

def has_crossings() -> int:
    """It is a game of crossing, on few enough sites for connections.py. In others these three give 0."""

def side_sites(player: int, end: int) -> int:
    """The sites on which the player's chain may begin (0) or end (1)."""

def beside(player: int, sites: int) -> int:
    """The sites to which the player's chain could go on from these."""

def pack_key(state: int, key: int) -> int:
    """Writes the least key among the state's images. Returns 0, or 1 + a variable that does not fit."""

def unpack_key(key: int, state: int) -> None: ...
def settle(written: int, state: int) -> int:
    """Writes the state that a position stands for; false if the rules refuse the position."""
