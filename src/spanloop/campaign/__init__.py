"""Where a campaign stands, and the rules that say what it does next. Nothing here trains or asks anyone."""

from spanloop.campaign.opening import OpenCampaign, open_campaign

__all__ = ["OpenCampaign", "open_campaign"]
