"""The champion, loaded to answer new questions."""

from functools import partial

from spanloop.campaign import OpenCampaign
from spanloop.campaign.curve import CurveState
from spanloop.campaign.situation import proposal
from spanloop.core.errors import InputError
from spanloop.core.reporting import Reporter
from spanloop.ledger.rounds import Round
from spanloop.serving.model import Model
from spanloop.steps import models


def served_round(curve: CurveState) -> Round:
    """Find the model to serve, or say why there is none."""
    if curve.champion is None and curve.proposed_point:
        raise InputError(f"There is no champion. {proposal(curve)}")
    if curve.has_retired_champion:
        raise InputError(
            "The champion was trained on questions that are now erased or test data. "
            "Train another with `spanloop run`."
        )
    if curve.served is None:
        raise InputError("There is no model yet. Train one with `spanloop run`.")
    return curve.served


def load_champion(campaign: OpenCampaign, reporter: Reporter) -> Model:
    served = served_round(campaign.state().curve)
    predict = partial(models.answer, models.take_reader(campaign, served), description="Answering")
    # Read again, since a model that had to be rebuilt has new scores.
    return Model(predict, served.number, campaign.state().curve.promise.thresholds, reporter)
