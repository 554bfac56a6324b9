"""The intermediate form, the interpreter that gives it its meaning, and `Question`."""
