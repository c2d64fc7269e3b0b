"""A Ray cluster for tasks: the one that `ray.address` names, or one on this machine."""

import logging
import os
import pkgutil
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from prefect.context import TaskRunContext
from prefect.task_runners import TaskRunner

from spanloop.config import Ray
from spanloop.core.environment import set_defaults
from spanloop.core.errors import InputError, SpanloopError

OBJECT_STORE_BYTES = 80 << 20  # Ray's least. Tasks pass paths.
START_STATISTICS = "ray._private.node.Node.start_api_server"


@contextmanager
def ray_cluster(settings: Ray) -> Iterator[TaskRunner[Any]]:
    """Give a runner of tasks on the cluster. Every task asks for `ray.gpus` GPUs."""
    options: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.CRITICAL}
    needs: dict[str, Any] = {"num_gpus": settings.gpus}
    if settings.address is None:
        # Despite its name, the first keeps Ray on loopback. The token keeps other accounts out.
        private = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(16)}
        set_defaults({"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"} | private)
        cores = os.cpu_count() or 1
        options |= {"num_cpus": cores, "object_store_memory": OBJECT_STORE_BYTES, "include_dashboard": False}
        needs["num_cpus"] = max(cores // settings.shards, 1)
    try:
        import ray
        from prefect_ray import RayTaskRunner
        from prefect_ray.context import remote_options
    except ImportError:
        raise InputError("The `ray` setting needs spanloop's `ray` extra.") from None

    with ExitStack() as stack:
        runner: TaskRunner[Any] = RayTaskRunner(
            init_kwargs=options | {"address": settings.address or "local"}
        )
        try:
            with _without_statistics_process():
                stack.enter_context(runner)
        except ConnectionError:
            raise SpanloopError("Cannot reach the Ray cluster that ray.address names.") from None
        # A named cluster may grow. Here the tasks would wait for ever.
        if settings.address is None and settings.gpus > (found := ray.cluster_resources().get("GPU", 0)):
            raise InputError(f"ray.gpus is {settings.gpus:g}, but this machine has {found:g}.")
        stack.enter_context(remote_options(**needs))
        if parent := TaskRunContext.get():  # Prefect would send its arguments along, the open ledger too.
            stack.enter_context(parent.model_copy(update={"parameters": {}}))
        yield runner


def _without_statistics_process() -> AbstractContextManager[object]:
    """Keep Ray from starting the process that gathers usage statistics. This is our one private use of Ray.

    That process asks the clouds' metadata addresses even with statistics off, and no setting leaves it out.
    """
    try:
        pkgutil.resolve_name(START_STATISTICS)
    except (ImportError, AttributeError):
        raise SpanloopError(
            "Ray was not started, because spanloop cannot turn off this version's usage statistics. "
            "Install the version of Ray in spanloop's constraints.txt."
        ) from None
    return patch(START_STATISTICS)
