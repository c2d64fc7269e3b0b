"""The tasks of the campaign flow, in its order."""

from prefect import get_run_logger
from prefect.artifacts import create_markdown_artifact

from spanloop.campaign import OpenCampaign, events
from spanloop.campaign.next_step import Purchase
from spanloop.campaign.situation import situation
from spanloop.labels import request
from spanloop.steps import assistant as assistant_step
from spanloop.steps import check_saturation as saturation_step
from spanloop.steps import distil as distil_step
from spanloop.steps import evaluate as evaluate_step
from spanloop.steps import fine_tune as fine_tune_step
from spanloop.steps import judge_probe as probe_step
from spanloop.steps import prepare, sample
from spanloop.steps import promote as promote_step
from spanloop.steps import refit as refit_step
from spanloop.steps import train_parts as parts_step
from spanloop.steps.check_saturation import Plan
from spanloop.steps.models import restore_champion
from spanloop.steps.verdict import verdict_key, verdict_markdown
from spanloop.tasks.score_shards import rank_on_ray
from spanloop.tasks.step import step
from spanloop.tracking import catch_up

take_in = step(prepare.take_in)
exchange_labels = step(request.exchange_labels)
check_setup = step(prepare.check_setup)


@step
def sample_batch(campaign: OpenCampaign, purchase: Purchase) -> int | None:
    """Open the next batch, and return its id. Candidates are scored on Ray if the campaign says so."""
    return sample.sample_batch(campaign, purchase, rank_on_ray if campaign.config.ray else sample.rank_here)


request_labels = step(request.request_labels)
ask_assistant = step(assistant_step.ask_assistant)
open_round = step(fine_tune_step.open_round)
augment = step(fine_tune_step.augment)
fine_tune = step(fine_tune_step.fine_tune)
evaluate = step(evaluate_step.evaluate)
train_parts = step(parts_step.train_parts)
promote = step(promote_step.promote)
judge_probe = step(probe_step.judge_probe)
audition = step(assistant_step.audition)


@step
def publish(campaign: OpenCampaign) -> None:
    """Bring MLflow up to date, and post the events that are due."""
    if not catch_up(campaign):
        restore_champion(campaign)
        catch_up(campaign)
    events.announce_news(campaign)


@step
def check_saturation(campaign: OpenCampaign, finished_round: int | None) -> Plan:
    """Plan the next pass. A finished round's line goes to Prefect's log too."""
    plan = saturation_step.check_saturation(campaign, finished_round)
    if plan.round_line:
        get_run_logger().info(plan.round_line)
    return plan


refit = step(refit_step.refit)
distil = step(distil_step.distil)


@step
def leave_verdict(campaign: OpenCampaign) -> str:
    """Say where the campaign stands, as an artifact. Returns its state, as in `status`."""
    state = campaign.state()
    create_markdown_artifact(verdict_markdown(state), key=verdict_key(campaign.config.name))
    return situation(state).state
