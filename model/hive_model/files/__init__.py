"""Reading and writing documents, specs, positions, moves and puzzles."""
