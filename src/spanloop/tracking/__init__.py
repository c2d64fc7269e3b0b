"""MLflow runs, figures and the registry, all filled from the ledger."""
