"""What the guide's kernels may use beyond native/kernels/machine.pyi. scoring.py writes these."""

def write_features(state: int, features: int) -> None:
    """Writes a signed byte for each feature."""

def evaluate(state: int, network: int, memo: int, outputs: int) -> None:
    """Writes the network's outputs, a word each. `memo` holds the first layer's last inputs and sums."""

def own_things(state: int, player: int) -> int:
    """How many things the player's side has on the board."""

def exposed_sites(state: int, player: int) -> int:
    """Where another side's move could end on one of those things; folded into 64 bits, as in `last_site`."""

def own_hash(state: int, player: int) -> int:
    """A hash of just the variables that the player's moves can change."""

def move_family(move: int) -> int:
    """Equal for moves that differ only in their last site. `generate` lists such moves together."""

def last_site(move: int) -> int:
    """The move's last site as a set, folded into one word; every bit for a move that names no site."""

def around(move: int) -> int:
    """The move's last site and its neighbours, folded in the same way."""

def is_linear() -> int:
    """The game uses the linear model, and not the network."""

def uses_fills() -> int:
    """Every full board seems to have just one winner, in a game of placement."""

def weighted_sum(state: int, row: int) -> int:
    """The features times a row of 32-bit weights, plus the constant after them."""

def goal_margin(state: int, player: int) -> int:
    """How far the player is past the goal, where -ONE is about as far as the start. 0 or more is a win."""
