"""Numbers that the guide's kernels share with Python. This one module is imported too."""

# The network. Each mover has their own.
MOST_FEATURES = 256
FIRST_LAYER = 64
SECOND_LAYER = 32
OUTPUTS = 16
"""A score for each player, and from CHANCES on the log-odds of each player's win."""
CHANCES = 8
FIRST_LAYER_SCALE = 0x10000
"""Its weights are whole numbers, so that updating its sums never drifts."""
NETWORK_BYTES = 76224
MEMO_BYTES = 512

# The linear model: for each attacker and number of turns left, a row for their moves and one for the rest.
HORIZON = 9
ROW_BYTES = 2056
PREFERENCE = 1028
"""A row predicts the margin; and from this byte on, the margin less the cost of proving it."""

# What a job's MODE can be, other than 0.
PROVING = 1
"""Turns are left out after which the attacker cannot win in time."""
LEARNING = 2
"""Under the linear model a turn goes on past the win, to measure its margin."""

# Scores are fixed-point numbers: about ONE for a win now, and DISCOUNT / ONE less for each turn until then.
ONE = 0x10000
DISCOUNT = 62915
SETTLED = 0x30000
"""A score beyond this comes from the end of the game, and not from the weights."""
DECIDED = 0x40000
"""The score of a game that is over."""

# The words of a job, after those of the search's.
WEIGHTS = 32
MEMOS = 33
RANDOM = 34
NOISE = 35
"""The most that is added to a move's score. It is a hash of the state and NOISE_SEED."""
NOISE_SEED = 36
TURN_LISTS = 37
TURN_LIST_MASK = 38
POOL = 39
POOL_NEXT = 40
POOL_END = 41
EFFORT = 42
EPOCH = 43
"""A failure that the table holds counts only in the epoch that wrote it."""
THREAD = 44
FOUND_TURN = 45
TREE_NEXT = 46
TREE_END = 47
MODE = 48
GAINS = 49
"""For each move code, what the move last added to the score, and in the high half when: see GAINS_STAMP."""
GAINS_STAMP = 50
PLAYOUT_LENGTH = 51
"""The turns of the last guided playout."""
GOAL_ONLY = 52
"""Moves are scored by nearness to the goal, and not by the weights."""
LAST_FILL = 53
"""The first player's sites, on the full board that last scored a leaf of the tree."""
CLOSERS = 56
"""For each player, 1 more than the move that last ended a turn of theirs."""
JOB_OUTPUTS = 64
CHANCE_SUMS = 80
"""For each player, the sum of their chances at the leaves of the tree; and after the last, the leaves."""
MOVE_COSTS = 90
"""For each player: what each legal move as their turn begins adds to the cost of a proof against them."""

GUIDE_JOB_WORDS = 100

# The words of a record: a turn, or the beginning of one. Then come each player's score, the state, the moves.
RANK = 0
LENGTH = 1
PLAYED = 2
VISITS = 3
TOTAL = 4
CHILDREN = 5
SCORES = 6
LONGEST_TURN = 96

# The words of a list of records, which follow them.
COUNT = 0
ROOM = 1
WORST = 2
LIST_WORDS = 3

# The words of a training sample, after its features.
TARGETS = 32
SAMPLE_ROW = 40
"""The mover, or the row of the linear model."""
SAMPLE_WINNERS = 41
"""A bit for each winner of the game; -1 if it was cut short, or a random move came later."""
SAMPLE_GROUP = 42
"""Equal for the samples at the same point of different games from one start."""
SAMPLE_WORDS = 43

TRIAL_WORDS = 3
"""The result of a trial: the attacker, their turns, and what the change gained."""

TURN_LIST_WORDS = 16
