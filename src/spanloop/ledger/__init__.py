"""The ledger: one SQL database that holds all that a campaign knows. docs/ledger.md describes it."""

from spanloop.ledger.database import Ledger, Transaction, file_url, parse_url

__all__ = ["Ledger", "Transaction", "file_url", "parse_url"]
