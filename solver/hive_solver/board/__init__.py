"""The analysis board: a page, and the local server that gives it rules and verdicts."""
