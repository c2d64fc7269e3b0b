"""Answering in production: the model's interface, the packaged model and its server. None imports torch."""
