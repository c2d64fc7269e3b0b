"""Does a model that learned only from answerable questions still notice a wrong passage?

    python benchmarks/abstention.py DATA MODEL_FOLDER [--domain NAME] [--questions N]

It puts outside questions to their own passages, and to those of other questions.
"""

import argparse
from pathlib import Path
from statistics import fmean

from domains import read_domain

from spanloop import Question
from spanloop.core.evaluation import question_scores
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader

UNSURE = 0.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--domain", default="amazon")
    parser.add_argument("--questions", type=int, default=200)
    args = parser.parse_args()
    examples = read_domain(args.data, args.domain).outside[: args.questions]
    pairs = zip(examples, [*examples[1:], examples[0]], strict=True)
    wrong = [
        Question(one.id, one.question, other.context) for one, other in pairs if one.context != other.context
    ]
    with Reader.load(args.model) as reader:
        on_wrong, on_own = (
            predict(reader, wrong),
            predict(reader, [one.without_answers() for one in examples]),
        )

    silent = fmean(not one.text for one in on_wrong)
    noticed = fmean(not one.text or one.confidence < UNSURE for one in on_wrong)
    print(f"Of {len(wrong)} wrong passages, {silent:.1%} get no answer, {noticed:.1%} none or an unsure one.")
    spans = [next((span.text for span in one.spans if span.text), "") for one in on_own]
    f1, always = (
        question_scores(examples, texts)[:, 1].mean() for texts in ([one.text for one in on_own], spans)
    )
    print(
        f"On {len(examples)} own passages, F1 is {f1:.2f}, and would be {always:.2f} if it never abstained."
    )


if __name__ == "__main__":
    main()
