"""MLflow runs, figures and the registry: a mirror of the ledger, which may lag but never fails a round."""

from spanloop.tracking.mirror import catch_up

__all__ = ["catch_up"]
