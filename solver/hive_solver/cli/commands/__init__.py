"""One module a command, each with a Typer function named `command`, imported only when it is run."""

SUMMARIES = {
    "solve": "Find the fastest forced win, against every defence.",
    "moves": "List the legal moves.",
    "legal": "Say whether moves are legal, and which rule forbids one.",
    "perft": "Count the sequences of exactly DEPTH legal moves.",
    "show": "Draw a puzzle's position.",
    "analyse": "Give a best turn and the chances at once, and prove a win if it can.",
    "outcome": "Find who wins by force, or prove that nobody can.",
    "review": "Mark the mistakes of a played game, and say where it was lost.",
    "serve": "Open an analysis board in the browser.",
    "check": "Check proofs, with no engine and no solver.",
    "export": "Write a puzzle's question as SMT-LIB, or as a CP-SAT model.",
    "generate": "Make a set of different puzzles, each with one key.",
    "book": "Write one offline page, to play the puzzles on or to print.",
    "verify": "Prove a spec's properties and run its scenarios.",
    "diff": "Prove two readings or specs the same, or show where they differ.",
    "audit": "Hold another engine to the rules, and name those it breaks.",
    "engine": "Serve the audit protocol on standard input and output.",
    "vectors": "Write the audit's cases and answers, for your own test suite.",
    "games": "List the games, with their options and themes.",
    "examples": "Copy out the shipped puzzles, specs, schemas and example engine.",
}
