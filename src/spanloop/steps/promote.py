"""Make the ledger name the champion: the one that the scores call for, or the one that the user names."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.champion import Choice, choose_champion
from spanloop.campaign.curve import CurveState, Point
from spanloop.campaign.kinds import KindScores, kind_scores
from spanloop.campaign.next_step import champion_is_stale
from spanloop.core.errors import InputError
from spanloop.core.example import TEST
from spanloop.core.reporting import warn
from spanloop.ledger import Transaction, facts, rounds
from spanloop.ledger.facts import Facts, Promotion
from spanloop.ledger.rounds import Round
from spanloop.steps.models import answer_sets, saved_folder


def promote(campaign: OpenCampaign) -> None:
    """Choose the champion if any score has changed, and delete the models that are needed no more."""
    curve = campaign.state().curve
    if not champion_is_stale(curve):
        return
    curve = _with_champion_scored(campaign, curve)
    choice, before = (
        choose_champion(curve.candidates, _by_kind(campaign, curve), curve.withdrawn),
        curve.promotion or Promotion(None, ""),
    )
    best = choice.champion.round.id
    if before.pinned and curve.champion is None:
        warn(
            "The pin has ended, because its model was trained on questions that are now erased or test data."
        )
    pinned = before.pinned and curve.champion is not None and not curve.is_manual
    is_held = pinned or curve.is_manual
    promotion = replace(
        before if is_held else _handed_over(before, best),
        scores=curve.scores_key,
        proposed=best if is_held and best != before.round_id else None,
        pinned=pinned,
        manual=curve.is_manual,
    )
    with campaign.ledger.write() as db:
        save_rescored(db, curve)
        for round_id, reason in (_reasons_to_wait(curve, choice) if is_held else choice.reasons).items():
            rounds.save_promotion(db, round_id, reason)
        facts.update(db, Facts(champion=promotion))
    delete_spare_models(campaign)


def _with_champion_scored(campaign: OpenCampaign, curve: CurveState) -> CurveState:
    """Have the champion answer the sets that came after it, so that it is not replaced unheard."""
    champion = curve.champion
    if champion is None or champion == curve.latest or not (unscored := curve.unscored_sets(champion)):
        return curve
    try:
        answer_sets(campaign, champion, unscored)
    except InputError as error:  # Such as a starting model that is gone.
        warn(f"Round {champion.number} cannot be compared with the new models. {error}")
    return campaign.state().curve


def save_rescored(db: Transaction, curve: CurveState) -> None:
    """Store the scores that had to be worked out anew, so that the next reading need not."""
    for round_id, test_set in curve.rescored:
        score = curve.scores[round_id][test_set.name]
        rounds.save_evaluation(db, round_id, test_set.identity, test_set.version, score)


def delete_spare_models(campaign: OpenCampaign) -> None:
    """Keep the latest model, the last two champions with their refits, one that waits, and the student."""
    curve = campaign.state().curve
    promotion = curve.promotion or Promotion(None, "")
    ids = (promotion.round_id, promotion.previous, promotion.proposed)
    last_refits = {refit.of_round: refit for refit in curve.refits if refit.of_round in ids}
    passed = [refit for refit in last_refits.values() if refit.training and refit.training.passed]
    kept = [
        curve.latest,
        *(round_ for round_ in curve.rounds if round_.id in ids),
        *passed,
        *curve.students[-1:],
    ]
    checkpoints.keep_only(campaign.config, [r for r in kept if r and r.id not in curve.learned_erased])


def pin(campaign: OpenCampaign, number: int) -> None:
    """Make a round the champion, and keep it so. If its model is gone, it is trained again first."""
    curve = campaign.state().curve
    round_ = _round_numbered(curve, number)
    saved_folder(campaign, round_)
    if unscored := curve.unscored_sets(round_):
        answer_sets(campaign, round_, unscored)
    promotion = _handed_over(curve.promotion or Promotion(None, ""), round_.id)
    with campaign.ledger.write() as db:
        rounds.save_promotion(db, round_.id, "Promoted by hand.")
        facts.update(db, Facts(champion=replace(promotion, scores="", pinned=not curve.is_manual)))
    promote(campaign)


def unpin(campaign: OpenCampaign) -> None:
    """Let the scores choose the champion again."""
    curve = campaign.state().curve
    if curve.is_manual:
        raise InputError("The campaign file has `champion.promotion: manual`. Set it to auto first.")
    if curve.promotion:
        with campaign.ledger.write() as db:
            facts.update(db, Facts(champion=replace(curve.promotion, scores="", pinned=False)))
    promote(campaign)


def _by_kind(campaign: OpenCampaign, curve: CurveState) -> Callable[[Point], KindScores]:
    """Make a function that scores a round on each kind of test question."""
    test_set = curve.sets[TEST]
    with campaign.ledger.read() as db:
        examples = test_set.examples(db)

    @cache
    def of_round(round_id: int) -> KindScores:
        with campaign.ledger.read() as db:
            predictions = rounds.predictions(db, round_id, test_set.identity)
        return kind_scores(examples, predictions, campaign.config.language)

    return lambda point: of_round(point.round.id)


def _handed_over(before: Promotion, round_id: int) -> Promotion:
    return (
        before
        if before.round_id == round_id
        else replace(before, round_id=round_id, previous=before.round_id)
    )


def _reasons_to_wait(curve: CurveState, choice: Choice) -> dict[int, str]:
    """Say why new rounds are not promoted while the user chooses. Earlier rounds keep their reasons."""
    return {
        round_id: "Not promoted: the champion is chosen by hand." if round_id in choice.promoted else reason
        for round_id, reason in choice.reasons.items()
        if curve.round(round_id).promotion is None
    }


def _round_numbered(curve: CurveState, number: int) -> Round:
    """Find a finished round. Each curve may have a round 0, and then the current one's is meant."""
    finished = [round_ for round_ in curve.rounds if round_.training]
    named = sorted((r for r in finished if r.number == number), key=lambda round_: round_.curve == curve.key)
    if not named:
        known = ", ".join(map(str, sorted({round_.number for round_ in finished}))) or "none yet"
        raise InputError(f"There is no round {number}. The rounds are: {known}.")
    if not curve.is_usable(named[-1]):
        raise InputError(f"Round {number} was trained on questions that are now erased or test data.")
    return named[-1]
