"""Rules and search compiled to machine code."""
