"""Make the ledger name the champion that the scores call for."""

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.champion import choose_champion
from spanloop.campaign.next_step import champion_is_stale
from spanloop.ledger import facts, rounds
from spanloop.ledger.facts import Facts, Promotion


def promote(campaign: OpenCampaign) -> None:
    """Choose the champion if any score has changed, and delete the models that are needed no more."""
    curve = campaign.state().curve
    if not champion_is_stale(curve):
        return
    choice = choose_champion(curve.candidates)
    champion = choice.champion.round
    with campaign.ledger.write() as db:
        for round_id, test_set in curve.rescored:
            score = curve.scores[round_id][test_set.name]
            rounds.save_evaluation(db, round_id, test_set.identity, test_set.version, score)
        for round_id, reason in choice.reasons.items():
            rounds.save_promotion(db, round_id, reason)
        facts.update(db, Facts(champion=Promotion(champion.id, curve.scores_key)))
    checkpoints.keep_only(campaign.config, [champion, curve.latest])
