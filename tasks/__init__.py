"""Prefect tasks: thin wrappers of the steps, and what runs them on Ray."""
