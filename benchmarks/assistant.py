"""What does an assistant add to a campaign of a small model, and does a poor one do harm?

    python benchmarks/assistant.py DATA [--seeds N]

MiniLM gets 50 `phee` training labels and 100 test labels. The good assistant is the `phee` champion of
`label_cost.py --arms one-batch --budgets 300`, which has the same test set and must have been run with the
same `--work`. The poor one is a checkpoint that has never seen the domain.
"""

import argparse
import random
from pathlib import Path

from domains import read_domain

from spanloop import Campaign, ConsoleReporter
from spanloop.campaign import checkpoints, open_campaign
from spanloop.config.teachers import STUDENT
from spanloop.core.evaluation import question_scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--work", type=Path, default=Path("workspace/label-cost"))
    args = parser.parse_args()
    domain = read_domain(args.data, "phee")
    pool = random.Random(0).sample(domain.pool, len(domain.pool) * 9 // 10)
    with open_campaign(args.work / "phee-one-batch-300-0" / "spanloop.yaml") as campaign:
        good = checkpoints.folder(campaign.config, campaign.state().curve.champion)
    for seed in range(args.seeds):
        for arm, assistant in {"none": None, "good": str(good), "poor": "deepset/tinyroberta-squad2"}.items():
            folder = args.work / f"assistant-{arm}-{seed}"
            if not folder.exists():
                settings = {"model": {"name": STUDENT}, "sampling": {"batch": 50}, "holdout": {"size": 100}}
                settings |= {"stop": {"max_labels": 150}, "champion": {"refit": False}, "tracking": False}
                Campaign.create(folder, pool, seed=seed, assistant=assistant, **settings)
            campaign = Campaign(folder, reporter=ConsoleReporter())
            campaign.run()
            answers = [answer.text for answer in campaign.champion().predict(domain.outside)]
            print(
                f"Seed {seed}, {arm}: F1 {question_scores(domain.outside, answers)[:, 1].mean():.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
