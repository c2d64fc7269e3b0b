"""Label Studio, real or imitated. The same tests run against both, which keeps the imitation honest."""

import json
import os
import re
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import httpx
import pytest

NO_TELEMETRY = {
    "LABEL_STUDIO_COLLECT_ANALYTICS": "false",
    "LABEL_STUDIO_LATEST_VERSION_CHECK": "false",
    "LABEL_STUDIO_SENTRY_DSN": "",
    "LABEL_STUDIO_FRONTEND_SENTRY_DSN": "",
}
START_SECONDS = 600


@contextmanager
def real_server(folder):
    """Yields its address, and the legacy token of ann@example.com."""
    environment = os.environ.get("SPANLOOP_LABEL_STUDIO") or Path(__file__).parents[1] / ".venv-label-studio"
    program = Path(environment, "bin", "label-studio").absolute()
    if not program.exists():
        pytest.skip("Label Studio is not installed: .ci/install-label-studio .venv-label-studio")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, token, log = f"http://127.0.0.1:{port}", secrets.token_hex(20), folder / "server.log"
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    command += ["--username", "ann@example.com", "--password", secrets.token_hex(10)]
    command += ["--user-token", token, "--enable-legacy-api-token"]
    # Not our environment: Label Studio would take a database's or a bucket's address from it.
    env = {"PATH": os.defpath, "HOME": str(folder), "LABEL_STUDIO_BASE_DATA_DIR": str(folder), **NO_TELEMETRY}
    with (
        log.open("w") as out,
        subprocess.Popen(command, env=env, cwd=folder, stdout=out, stderr=out) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _is_healthy(url):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()[-3000:]
                time.sleep(0.5)
            yield url, token
        finally:
            server.kill()


def _is_healthy(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health").is_success
    return False


class Imitation:
    """A handler for httpx.MockTransport."""

    LEGACY, PERSONAL = "0a1b2c", "personal.token.signature"

    def __init__(self):
        self.projects, self.tasks, self.users = {}, {}, {1: "ann@example.com"}
        self.access = "first"
        self._numbers = count(1)

    def __call__(self, request):
        path, body = request.url.path.removeprefix("/api/"), json.loads(request.content or "null")
        if path == "token/refresh/":
            return httpx.Response(
                200 if body["refresh"] == self.PERSONAL else 401, json={"access": self.access}
            )
        if request.headers.get("Authorization") not in (f"Token {self.LEGACY}", f"Bearer {self.access}"):
            return httpx.Response(401)
        number = int(found[0]) if (found := re.search(r"\d+", path)) else None
        route = f"{request.method} {re.sub('[0-9]+', 'N', path)}"
        try:
            return httpx.Response(200, json=self._answer(route, number, request.url.params, body))
        except KeyError:
            return httpx.Response(404)

    def _answer(self, route, number, params, body):
        match route:
            case "POST token/":
                return {"token": self.PERSONAL}
            case "POST users/":
                self.users[len(self.users) + 1] = body["email"]
                return {"id": len(self.users)}
            case "GET projects/":
                return {"results": list(self.projects.values()), "next": None}
            case "POST projects/":
                return self._create(self.projects, body)
            case "GET projects/N/" | "PATCH projects/N/":
                self.projects[number] |= body or {}
                return self.projects[number]
            case "DELETE projects/N/" | "DELETE tasks/N/":
                return (self.projects if "projects" in route else self.tasks).pop(number)
            case "POST projects/N/import":
                fresh = ({"project": number, "overlap": 1, "annotations": [], **task} for task in body)
                return {"task_ids": [self._touch(self._create(self.tasks, task))["id"] for task in fresh]}
            case "GET tasks/":
                return self._list(params)
            case "PATCH tasks/N/":
                self.tasks[number] |= body | {"updated_at": self._now()}
                return {}
            case "POST tasks/N/annotations/":
                user = body.get("completed_by", 1)
                annotation = self._create({}, body | {"created_username": f" {self.users[user]}, {user}"})
                self.tasks[number]["annotations"].append(annotation)
                self._touch(self.tasks[number])
                return annotation
            case "PATCH annotations/N/" | "DELETE annotations/N/":
                [(task, annotation)] = [
                    (task, own)
                    for task in self.tasks.values()
                    for own in task["annotations"]
                    if own["id"] == number
                ]
                if body:
                    annotation |= body | {"updated_at": self._now()}
                else:
                    task["annotations"].remove(annotation)
                return self._touch(task)
        raise NotImplementedError(route)

    def _list(self, params):
        query = json.loads(params.get("query", "{}"))
        tasks = [task for task in self.tasks.values() if task["project"] == int(params["project"])]
        if "selectedItems" in query:
            tasks = [task for task in tasks if task["id"] in query["selectedItems"]["included"]]
        if "ordering" in query:
            tasks.sort(key=lambda task: task["updated_at"], reverse=True)
        page, size = int(params.get("page", 1)), int(params["page_size"])
        if page > 1 and (page - 1) * size >= len(tasks):
            raise KeyError(page)
        return {"tasks": tasks[(page - 1) * size : page * size], "total": len(tasks)}

    def _create(self, table, fields):
        number = next(self._numbers)
        table[number] = {"id": number, "created_at": self._now(), "updated_at": self._now(), **fields}
        return table[number]

    def _touch(self, task):
        people = {annotation["created_username"] for annotation in task["annotations"]}
        task |= {"updated_at": self._now(), "is_labeled": len(people) >= task["overlap"]}
        return task

    def _now(self):
        return f"{next(self._numbers):09}"
