from spanloop import checkpoints
from spanloop.campaign import Campaign
from spanloop.champion import choose_champion
from spanloop.ledger import facts, rounds
from spanloop.tasks.step import step


@step
def promote(campaign: Campaign) -> int | None:
    """Choose the champion and drop needless checkpoints. Returns the champion's round id if it is new."""
    state = campaign.state()
    choice = choose_champion(state.scored)
    champion = choice.champion.round
    with campaign.ledger.write() as db:
        for round_id, own in state.rescored:
            rounds.save_evaluation(db, round_id, own.identity, own.version, state.scores[round_id][own.name])
        for round_id, reason in choice.reasons.items():
            rounds.record(db, round_id, promotion=reason)
        facts.put(db, "champion", {"round_id": champion.id, "scores": state.scores_key})
    checkpoints.keep_only(campaign.config, [champion, state.latest])
    return None if state.champion and state.champion.id == champion.id else champion.id
