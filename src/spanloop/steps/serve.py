"""Keep a server's model up to date: with a folder that is packaged anew, or with a campaign's champion."""

import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from spanloop.campaign import checkpoints, open_campaign
from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.reporting import say, warn
from spanloop.serving.app import Slot
from spanloop.serving.packaged import PackageCard, open_package
from spanloop.steps.answering import served_round
from spanloop.steps.package import NO_TEST_SET, package_source

LOOK_EVERY = 3  # Seconds.


def follow_folder(slot: Slot, folder: Path, threads: int | None) -> None:
    """Load the folder's model, unless that is in use already."""
    if slot.model is None or slot.model[0] != PackageCard.read(folder):
        slot.model = open_package(folder, threads)
        say(f"Serving {slot.model[0].title}, in {slot.model[0].arithmetic}.")


class ChampionFollower:
    def __init__(self, slot: Slot, config: Path, threads: int | None) -> None:
        self._slot, self._config, self._threads = slot, config, threads
        self._round_id: int | None = None  # Of the model in use.
        self._failed: str | None = None  # The source that could not be packaged. It is not tried again.

    def __call__(self) -> None:
        """Serve the champion. It is packaged into the workspace first, while the one before answers on."""
        with open_campaign(self._config, create=False) as campaign:
            state = campaign.started()
        if self._round_id in state.curve.learned_erased:  # A model can give back what it was trained on.
            self._slot.model = None
        served = served_round(state.curve)
        source = package_source(state, served)
        if source and source in (self._slot.model and self._slot.model[0].source, self._failed):
            return
        folder = checkpoints.package_folder(state.config, served)
        if source is None:
            raise InputError(NO_TEST_SET)
        if _source_of(folder) != source:
            self._package(folder, source)
        follow_folder(self._slot, folder, self._threads)
        self._round_id = served.id

    def _package(self, folder: Path, source: str) -> None:
        say("Packaging the champion.")
        # In a process of its own, so that the server neither loads torch nor waits for it.
        command = [sys.executable, "-m", "spanloop", "package", str(folder), "--config", str(self._config)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            self._failed = source
            raise SpanloopError(done.stderr.strip().removeprefix("spanloop: ") or "Packaging was cut off.")


def _source_of(folder: Path) -> str | None:
    with suppress(InputError):
        return PackageCard.read(folder).source
    return None


def keep_following(follow: Callable[[], None], stopped: threading.Event) -> None:
    """Call `follow` every few seconds. A fault is told once, and the model in use answers on."""
    told = None
    while not stopped.wait(LOOK_EVERY):
        try:
            follow()
            told = None
        except Exception as error:  # Whatever it is, a later look may succeed.
            if str(error) != told:
                warn(told := str(error))
