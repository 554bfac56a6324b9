"""Symmetry, edits, shrinking, playouts, and nearness to the goal."""
