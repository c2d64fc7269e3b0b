"""One file a ledger format."""
