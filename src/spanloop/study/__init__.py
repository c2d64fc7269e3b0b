"""Strategies simulated against each other on gold labels. docs/compare.md shows how."""
