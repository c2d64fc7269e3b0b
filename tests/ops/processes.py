"""The command line in real processes, and what they leave in Prefect's and MLflow's stores."""

import multiprocessing
import os
import pkgutil
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import wraps
from pathlib import Path

import httpx
import psutil

PATIENCE = 300  # Seconds. Only a failing test waits so long.
BIN = Path(sys.executable).parent

# Forks of one process that has loaded torch and MLflow. Each imports Prefect itself, as a user's run does.
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["spanloop.learner.fit", "transformers.models.bert.modeling_bert", "mlflow"])


def environment(**extra):
    """Without the embedded server that other tests may have started in this process."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    quiet = {
        name: value for name, value in os.environ.items() if name.endswith(("TELEMETRY", "ANALYTICS_ENABLED"))
    }
    return own | quiet | extra


def wait_for(condition, what=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(url):
    try:
        return httpx.get(url).is_success
    except httpx.HTTPError:
        return False


def rows(database, query):
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        return connection.execute(query).fetchall()


def prefect_rows(project, query):
    return rows(project.folder / "workspace" / "prefect" / "prefect.db", query)


def outcome(project):
    """What two runs of one campaign must agree on: the batches, every label row, and every score."""
    from spanloop.ledger import pool

    with project.open() as campaign:
        state = campaign.state()
        with campaign.ledger.read() as db:
            names = {
                i: q.id for i, q in pool.fetch(db, (ask.question_id for ask in state.labels.asks)).items()
            }
    return {
        "batches": [
            [names[a.question_id] for a in state.labels.asks if a.batch_id == b.id]
            for b in state.labels.batches
        ],
        "labels": [(names[label.question_id], label.answers) for label in state.labels.history],
        "rounds": [(p.round.number, p.labels, p.round.training.loss, p.scores) for p in state.curve.scored],
        "champion": state.curve.champion.number,
    }


class Process:
    """It leads a session of its own, so that whatever it starts can be found, and ended."""

    def __init__(self, log):
        self.log = log
        log.touch()

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait(self):
        wait_for(lambda: self.code is not None, lambda: self.output)
        return self.code

    def until(self, condition):
        def met():
            ended, found = self.code is not None, condition()
            assert found or not ended, self.output
            return found

        return wait_for(met, lambda: self.output)

    def send(self, number):
        os.kill(self.pid, number)

    def session(self):
        alive = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, ProcessLookupError):
                if os.getsid(process.pid) == self.pid and process.status() != psutil.STATUS_ZOMBIE:
                    alive.append(process)
        return alive

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.session():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.wait()


class Program(Process):
    def __init__(self, log, name, *arguments, **env):
        super().__init__(log)
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [BIN / name, *map(str, arguments)],
                cwd=log.parent,
                env=environment(PATH=f"{BIN}{os.pathsep}{os.environ['PATH']}", **env),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                # A shell's background jobs ignore Ctrl-C, and hand that on.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
            )
        self.pid = self._process.pid

    @property
    def code(self):
        return self._process.poll()


class Run(Process):
    """`spanloop run`. With `after`, the name of a function, it calls `then` when that one returns."""

    def __init__(self, project, *arguments, after=None, then=None, **env):
        super().__init__(project.folder / f"run-{time.monotonic_ns()}.log")
        arguments = ["run", *arguments, "--config", str(project.file)]
        self._process = _forks.Process(
            target=_main, args=(arguments, environment(**env), self.log, after, then)
        )
        self._process.start()
        self.pid = self._process.pid

    @property
    def code(self):
        return self._process.exitcode


def finish(project, *arguments, code=0, **options):
    with Run(project, *arguments, **options) as run:
        assert run.wait() == code, run.output
        wait_for(lambda: not run.session(), run.session)
    return run.output


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def freeze():
    os.kill(os.getpid(), signal.SIGSTOP)


def fill_disk():
    """From now on no file can be written beyond its first kilobytes, which leaves room for the log."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


def is_frozen(run):
    return psutil.Process(run.pid).status() == psutil.STATUS_STOPPED


def _main(arguments, env, log, after, then):
    os.setsid()
    os.environ.clear()
    os.environ.update(env)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    from spanloop.cli import main

    if after:
        _wrap(after, then)
    sys.exit(main(arguments))


def _wrap(name, then):
    owner, _, attribute = name.rpartition(".")
    owner = pkgutil.resolve_name(owner)
    real = getattr(owner, attribute)

    @wraps(real)
    def wrapped(*args, **kwargs):
        result = real(*args, **kwargs)
        setattr(owner, attribute, real)
        then()
        return result

    setattr(owner, attribute, wrapped)
