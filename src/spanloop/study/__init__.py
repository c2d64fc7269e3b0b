"""Simulated campaigns on gold labels, and their comparison."""
