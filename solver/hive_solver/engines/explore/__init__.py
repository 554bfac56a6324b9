"""Games in which all players work together toward a condition, on machine code."""
