"""The stated limits. docs/limits.md lists them for users."""

FILE_BYTES = 64 << 20
FILE_LINES = 1_000_000
UNREADABLE_IN_A_ROW = 100
"""Documents; a file with so many is of some other kind."""
DOCUMENT_CHARACTERS = 256 << 10
DOCUMENT_VALUES = 50_000
"""Counted with every alias expanded."""
NESTING = 32

EXTENSIONS = 16
"""Specs in a chain of `extends`."""
SITES = 512
PLAYERS = 8
VARIABLES = 128
NAMES = 1_000
MOVE_KINDS = 64
"""Counted once for each player who has the move."""
EXPRESSION_CHARACTERS = 8_000
SYNTAX_DEPTH = 60
"""Of an expression as written, with its definitions expanded."""
GROUND_DEPTH = 150
GROUND_STEPS = 60_000
GROUND_WORK = 400_000
"""Terms built or visited."""
LOOP_STEPS = 30_000_000
"""To work out one expression in the worst position."""
INSTRUCTIONS = 200_000
"""Of one piece of machine code, before it is optimised."""
PATHS = 60_000
"""Of one `walk` or `ray`, and of all of them together five times that."""

WRITTEN_COUNT = 1_000_000
"""The greatest number in a position, an option or a spec."""
COUNTER = 2**31 - 1
"""The greatest size that a counter may reach in play."""
TURNS = 200
MOVES_IN_A_TURN = 500
