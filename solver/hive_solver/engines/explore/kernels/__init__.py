"""The algorithms that run as machine code. They are read by `translate`, and never imported."""
