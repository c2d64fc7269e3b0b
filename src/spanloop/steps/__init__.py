"""What the steps of a campaign do. Each looks in the ledger, does what is missing and commits once.

The caller holds the campaign's lock. torch is imported only when a model is needed, since most scheduled
runs find nothing to do.
"""
