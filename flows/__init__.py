"""Prefect flows, and what launches them. Only the modules that define a flow import Prefect at once."""
