"""Where a campaign's MLflow is, and what can be seen of it without importing MLflow."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import URL, make_url

from spanloop.campaign.checkpoints import MANIFEST
from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.example import digest

CAMPAIGN_TAG = "spanloop.campaign"  # On every run and model version: the uid that the ledger holds.
ALIAS, STUDENT_ALIAS = "champion", "student"
REPORT = "report.html"
UI_PORT = 5000
GLANCE_SECONDS = 0.5


def weights(checkpoint: Path) -> str | None:
    """Digest a checkpoint, to tell two trainings of one round apart. None: it is not on this disk."""
    manifest = checkpoint / MANIFEST
    return digest(manifest.read_bytes())[:8] if manifest.exists() else None


@dataclass(frozen=True)
class Store:
    uri: str = field(repr=False)  # It may hold a password.
    experiment: str
    file: Path | None = None  # Of a SQLite store.

    @classmethod
    def of(cls, config: Config) -> "Store":
        if config.tracking is None:
            raise InputError("Tracking is off in the campaign file, so MLflow holds nothing of it.")
        experiment = config.tracking.experiment or config.name
        uri = config.tracking.uri or os.environ.get("MLFLOW_TRACKING_URI")
        if uri and not uri.startswith("sqlite:///"):
            return cls(uri.rstrip("/"), experiment)
        file = config.folder / "mlflow.db"
        if uri:
            name = make_url(uri).database or ""
            file = config.path(name) if config.tracking.uri else Path(name)
        file = file.resolve()
        return cls(URL.create("sqlite", database=str(file)).render_as_string(), experiment, file)

    @property
    def is_server(self) -> bool:
        return self.uri.startswith(("http://", "https://"))

    @property
    def is_database(self) -> bool:
        return self.uri.startswith(("postgresql", "mysql"))

    @property
    def place(self) -> str:
        """The address without credentials, fit to show."""
        return str(self.file or re.sub(r"(?<=://).*@|\?.*", "", self.uri))

    @property
    def address(self) -> str:
        """Where its UI is, or will be when `spanloop ui` serves it on the usual port."""
        return self.place if self.is_server else f"http://127.0.0.1:{UI_PORT}"

    @property
    def comparisons(self) -> str:
        """The experiment that `compare` writes to."""
        return f"{self.experiment}-compare"

    @property
    def identity(self) -> str:
        return digest(self.place, self.experiment)

    @property
    def artifacts(self) -> Path | None:
        """The folder of its artifacts. None: the server chooses."""
        return self.file and self.file.with_suffix(".files")

    def glance(self, experiment_id: str, uid: str, model: str) -> str | None:
        """Digest a quick look, which changes if what we wrote is deleted. None: there is no quick way."""
        if self.file and self.artifacts:
            found = self.file.stat() if self.file.exists() else None
            return digest(found and (found.st_size, found.st_mtime_ns), self.artifacts.exists())
        return self._ask(experiment_id, uid, model) if self.is_server else None

    def _ask(self, experiment_id: str, uid: str, model: str) -> str | None:
        import httpx

        user, password, token = (
            os.environ.get(f"MLFLOW_TRACKING_{name}") for name in ("USERNAME", "PASSWORD", "TOKEN")
        )
        search = {"experiment_ids": [experiment_id], "filter": f"tags.`{CAMPAIGN_TAG}` = '{uid}'"}
        try:
            with httpx.Client(
                base_url=f"{self.uri}/api/2.0/mlflow",
                auth=(user, password) if user and password else None,
                headers={"Authorization": f"Bearer {token}"} if token else None,
                timeout=GLANCE_SECONDS,
            ) as server:
                runs = server.post("runs/search", json=search).raise_for_status().json().get("runs", [])
                alias = server.get("registered-models/alias", params={"name": model, "alias": ALIAS}).json()
        except (httpx.HTTPError, ValueError):
            return None
        version = alias.get("model_version", {}).get("version")
        return digest(version, *sorted(run["info"]["run_id"] for run in runs))

    def cause(self, error: Exception) -> str:
        """An error in one line. MLflow's messages quote the URI, and whatever the server replied."""
        text = str(error).strip().partition("\n")[0].replace(self.uri, self.place) or type(error).__name__
        secrets = [os.environ.get(f"MLFLOW_TRACKING_{name}") for name in ("PASSWORD", "TOKEN")]
        for secret in filter(None, [*secrets, *re.findall(r"://[^:]*:(.*)@", self.uri)]):
            text = text.replace(secret, "***")
        return text[:200].rstrip(". ")
