"""The proof checker."""
