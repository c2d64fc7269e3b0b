"""The part of Label Studio's HTTP API that we use."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, Self, TypeVar

import httpx
from pydantic import ValidationError

from spanloop.core.errors import InputError
from spanloop.core.servers import is_local, plain_address
from spanloop.labels.label_studio import replies
from spanloop.labels.label_studio.replies import Reply

TIMEOUT = httpx.Timeout(30, connect=3)
PAGE = 100  # Tasks with their text.
STAMPS_A_PAGE = 2000

R = TypeVar("R", bound=Reply)


class Outage(Exception):
    """Its text goes on from "Label Studio ...". It never quotes a reply, which may hold a passage."""


class Missing(Outage):
    pass


class Client:
    def __init__(self, url: str | None) -> None:
        self.url = _address(url or os.environ.get("LABEL_STUDIO_URL"))
        self._token = os.environ.get("LABEL_STUDIO_API_KEY", "").strip()
        if not re.fullmatch(r"[\w.-]+", self._token, re.ASCII):
            raise InputError(
                "Set LABEL_STUDIO_API_KEY to your access token, from Account & Settings in Label Studio."
            )
        self._http = httpx.Client(
            base_url=f"{self.url}/api", timeout=TIMEOUT, trust_env=not is_local(self.url)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    def project(self, project_id: int) -> replies.Project | None:
        try:
            return self._get(replies.Project, f"projects/{project_id}/")
        except Missing:
            return None

    def projects(self) -> Iterator[replies.Project]:
        for number in count(1):
            page = self._get(replies.Projects, "projects/", page=number, page_size=PAGE)
            yield from page.results
            if not page.next:
                return

    def create_project(self, settings: dict[str, Any]) -> replies.Project:
        return _parsed(replies.Project, self._request("POST", "projects/", json=settings))

    def change_project(self, project_id: int, settings: dict[str, Any]) -> None:
        self._request("PATCH", f"projects/{project_id}/", json=settings)

    def latest_stamps(self, project_id: int) -> replies.Stamps:
        """The tasks that changed last, and the number of all."""
        query = json.dumps({"ordering": ["-tasks:updated_at"]})
        return self._get(replies.Stamps, "tasks/", project=project_id, page_size=PAGE, query=query)

    def stamps(self, project_id: int) -> Iterator[replies.Stamp]:
        seen = 0
        for number in count(1):
            page = self._get(
                replies.Stamps, "tasks/", project=project_id, page=number, page_size=STAMPS_A_PAGE
            )
            yield from page.tasks
            seen += len(page.tasks)
            if seen >= page.total:  # The page after the last would be a 404.
                return

    def tasks(self, project_id: int, ids: Sequence[int]) -> Iterator[replies.Task]:
        for start in range(0, len(ids), PAGE):
            query = json.dumps({"selectedItems": {"all": False, "included": ids[start : start + PAGE]}})
            options = {"project": project_id, "page_size": PAGE, "fields": "all", "resolve_uri": False}
            yield from self._get(replies.Tasks, "tasks/", query=query, **options).tasks

    def add_tasks(self, project_id: int, tasks: Sequence[dict[str, Any]]) -> list[int]:
        path, options = f"projects/{project_id}/import", {"return_task_ids": True}
        return _parsed(replies.Added, self._request("POST", path, params=options, json=tasks)).task_ids

    def set_places(self, task_id: int, taken: int, free: int) -> None:
        """Label Studio hands a task to `overlap` different people, until it is labelled."""
        self._request("PATCH", f"tasks/{task_id}/", json={"overlap": taken + free, "is_labeled": not free})

    def _get(self, kind: type[R], path: str, **options: Any) -> R:
        return _parsed(kind, self._request("GET", path, params=options | {"include": kind.include}))

    def _request(self, method: str, path: str, **content: Any) -> httpx.Response:
        try:
            if "Authorization" not in self._http.headers:
                self._log_in()
            reply = self._http.request(method, path, **content)
            if reply.status_code == 401:  # What a personal token is exchanged for lasts five minutes.
                self._log_in()
                reply = self._http.request(method, path, **content)
        except httpx.HTTPError as error:
            raise Outage(f"cannot be reached ({type(error).__name__})") from None
        return self._checked(reply)

    def _log_in(self) -> None:
        self._http.headers.pop("Authorization", None)
        if self._token.count(".") == 2:  # A personal token is a JWT.
            reply = self._checked(self._http.post("token/refresh/", json={"refresh": self._token}))
            self._http.headers["Authorization"] = f"Bearer {_parsed(replies.Access, reply).access}"
        else:
            self._http.headers["Authorization"] = f"Token {self._token}"

    def _checked(self, reply: httpx.Response) -> httpx.Response:
        if reply.status_code in (401, 403):
            raise InputError(
                f"Label Studio at {self.url} refuses the token in LABEL_STUDIO_API_KEY. Make a new one under "
                "Account & Settings; a legacy token works only where the organization allows those."
            )
        if not reply.is_success:
            raise (Missing if reply.status_code == 404 else Outage)(f"answers HTTP {reply.status_code}")
        return reply


def _address(url: str | None) -> str:
    if not url:
        raise InputError("Give Label Studio's address as labels.url, or in LABEL_STUDIO_URL.")
    if (address := plain_address(url)) is None:
        raise InputError("Label Studio's address must look like http://127.0.0.1:8080, with no user in it.")
    return address


def _parsed(kind: type[R], reply: httpx.Response) -> R:
    try:
        return kind.model_validate_json(reply.content)
    except ValidationError:
        raise Outage("does not answer as Label Studio does") from None
