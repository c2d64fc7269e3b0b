"""MLflow runs, figures and the registry."""

from spanloop.campaign import Campaign


def catch_up(campaign: Campaign) -> None:
    pass
