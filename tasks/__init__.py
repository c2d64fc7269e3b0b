"""Prefect tasks, one a step. They take and return ids and paths, never rows or models."""
