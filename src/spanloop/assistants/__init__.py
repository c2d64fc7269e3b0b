"""Larger models that answer a campaign's questions: a reader on this machine, or a chat server."""
