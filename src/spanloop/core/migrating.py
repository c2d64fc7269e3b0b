"""One database migration at a time in a process."""

import threading

# The ledger, MLflow and Prefect all migrate with Alembic, which keeps its connection in a global. Two threads
# would write to each other's databases.
MIGRATING = threading.RLock()
