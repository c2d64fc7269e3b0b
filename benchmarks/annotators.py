"""Simulated annotators against `spanloop annotate`: how long a submit takes, and whether the labels add up.

    python benchmarks/annotators.py [--think SECONDS] [--busy PROCESSES]

Each one behaves as the page does, over HTTP. Some submits are sent twice and some are undone. The ledger is a
SQLite file, or the database in SPANLOOP_LEDGER. Exits with 1 if a label is lost or doubled.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from urllib.parse import urlsplit
from uuid import uuid4

import numpy as np
from sqlalchemy import insert, select, update

from spanloop.campaign import open_campaign
from spanloop.data import write_examples
from spanloop.demo.sample import clinic_notes
from spanloop.ledger import batches, pool, schema
from spanloop.ledger.batches import Request
from spanloop.steps.prepare import take_in


def prepare(folder, earlier, size):
    """A campaign with `earlier` labels, and an open batch whose every tenth question goes to two people."""
    write_examples(folder / "pool.jsonl", clinic_notes((earlier + size) // 4 + 1, seed=0))
    settings = {
        "name": f"annotators-{uuid4().hex[:8]}",
        "pool": "pool.jsonl",
        "labels": {"source": "queue", "cost_per_label": 0.3, "cost_per_hour": 20},
        "stop": {"max_cost": 1_000_000},
    }
    (folder / "spanloop.yaml").write_text(json.dumps(settings))
    with open_campaign(folder / "spanloop.yaml") as campaign:
        take_in(campaign)
        with campaign.ledger.write() as db:
            ids = np.random.default_rng(0).permutation(pool.free(db)[0]).tolist()
            old = batches.open_batch(db, 1, [Request(i) for i in ids[:earlier]], batches.TrainingDetails())
            row = {"campaign": db.campaign, "annotator": "earlier", "source": "page", "kind": "answer"}
            row |= {"answers": [], "aliases": [], "suggested": False, "at": time.time()}
            db.execute(insert(schema.labels), [row | {"question_id": i} for i in ids[:earlier]])
            db.execute(update(schema.asks).where(schema.asks.c.batch_id == old).values(needs=0))
            batches.close(db, old)
            requests = [Request(i, -n, 1 + (n % 10 == 0)) for n, i in enumerate(ids[earlier:][:size])]
            batches.open_batch(db, 2, requests, batches.TrainingDetails("entropy"))
    return folder / "spanloop.yaml"


def annotate(link, name, think, seed):
    """Label until nothing is left. Returns each submit's seconds, and the confirmed tokens."""
    rng, url = Random(f"{seed} {name}"), urlsplit(link)
    headers = {"Authorization": f"Bearer {url.query.partition('=')[2]}", "Content-Type": "application/json"}
    seconds, confirmed = [], []
    with closing(HTTPConnection(url.hostname, url.port)) as connection:

        def post(route, **body):
            began = time.perf_counter()
            connection.request(
                "POST", f"/api/{route}", json.dumps({"annotator": name, **body}).encode(), headers
            )
            reply = connection.getresponse()
            text = reply.read()
            assert reply.status == 200, text
            if route == "submit":
                seconds.append(time.perf_counter() - began)
            return json.loads(text)["cards"]

        cards = post("take")
        while cards:
            time.sleep(think * rng.expovariate(1))
            card, showing = cards[0], cards[1]["id"] if cards[1:] else None
            label = {"token": str(uuid4()), "question": card["id"], "key": card["key"], "seconds": 9}
            label |= {"span": None if rng.random() < 0.1 else [0, 4], "showing": showing}
            cards = post("submit", **label)
            confirmed.append(label["token"])
            if rng.random() < 0.05:
                cards = post("submit", **label)
            if rng.random() < 0.03:
                cards = post("undo", question=card["id"])
    return seconds, confirmed


def audit(file, confirmed):
    with open_campaign(file) as campaign, campaign.ledger.read() as db:
        own = (schema.labels.c.campaign == db.campaign, schema.labels.c.token.is_not(None))
        stored = Counter(db.execute(select(schema.labels.c.token).where(*own)).scalars())
        state = campaign.state()
    surplus = 0
    for ask in state.labels.asks:
        current = state.labels.current.get(ask.question_id, [])
        disputed = len({bool(label.answers) for label in current}) > 1
        surplus += max(len(current) - ask.wanted - (disputed and ask.wanted == 2), 0)
    return {
        "lost": (Counter(confirmed) - stored).total(),
        "doubled": (stored - Counter(confirmed)).total() + surplus,
        "left open": state.labels.pending,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--annotators", type=int, default=20)
    parser.add_argument("--think", type=float, default=1, help="mean seconds that an answer takes")
    parser.add_argument("--batch", type=int, default=300)
    parser.add_argument("--earlier", type=int, default=10_000, help="labels that the ledger holds already")
    parser.add_argument(
        "--busy", type=int, default=0, help="processes that keep a core busy, as training does"
    )
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    with ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE)
            )
            stack.callback(process.terminate)
            return process

        file = prepare(Path(stack.enter_context(tempfile.TemporaryDirectory())), args.earlier, args.batch)
        server = start("-m", "spanloop", "annotate", "--port", "0", "--config", file)
        link = server.stdout.readline().decode().split()[-1]
        for _ in range(args.busy):
            start("-c", "while True: pass")
        began = time.perf_counter()
        with ThreadPoolExecutor(args.annotators) as people:
            names = [f"simulated-{n}" for n in range(args.annotators)]
            results = list(people.map(lambda name: annotate(link, name, args.think, args.seed), names))
        elapsed = time.perf_counter() - began
        faults = audit(file, [token for _, tokens in results for token in tokens])

    seconds = [one for own, _ in results for one in own]
    p50, p95, p99 = 1000 * np.percentile(seconds, [50, 95, 99])
    print(
        f"{len(seconds)} submits, {len(seconds) / elapsed:.0f} a second; "
        f"p50 {p50:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms; "
        + ", ".join(f"{count} {fault}" for fault, count in faults.items())
    )
    return int(any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())
