"""Hands an alert to apprise. Whatever goes wrong with that is a warning."""

import logging
import re
from collections.abc import Sequence

from osmleads.config import variables
from osmleads.config.workspace import Workspace
from osmleads.terminal import one_line, printable
from osmleads_core.sidecar.errors import OsmleadsError

MAX_LINES = 40

# A mirror's address may hold a login or a token.
_SECRETS_OF_URLS = re.compile(r"(?<=://)[^/\s]*@|(?<=\S)\?\S+")

log = logging.getLogger("osmleads")


def send_alert(
    workspace: Workspace,
    title: str,
    lines: Sequence[str],
    *,
    is_failure: bool = True,
    one_will_do: bool = False,
) -> bool:
    """True if it reached every receiver, or else one that will do. The lines must quote no lead."""
    settings = workspace.settings.alerts
    if not (settings.model_fields_set or variables.is_set(settings.urls_env)):
        return False
    shown = [one_line(_SECRETS_OF_URLS.sub("", line), 400) for line in lines[:MAX_LINES]]
    if more := len(lines) - len(shown):
        shown.append(f"And {more:,} more; see `osmleads status`.")
    try:
        reached = _notify(
            settings.secret("urls", "[alerts]"), f"osmleads: {title}", "\n".join(shown), is_failure
        )
    except Exception as error:
        log.warning(
            "No alert was sent: %s", error if isinstance(error, OsmleadsError) else type(error).__name__
        )
        return False
    for number in (number for number, is_reached in enumerate(reached, 1) if not is_reached):
        log.warning(
            "The alert did not reach receiver %d of [alerts]; check its URL with `osmleads digest --test`",
            number,
        )
    return any(reached) if one_will_do else all(reached)


def _notify(urls: str, title: str, body: str, is_failure: bool) -> list[bool]:
    """Whether it reached each receiver. A URL is a secret, so messages name them by number."""
    from apprise import Apprise, NotifyFormat, NotifyType

    kind = NotifyType.FAILURE if is_failure else NotifyType.INFO
    receivers = [line for line in map(str.strip, urls.splitlines()) if line and not line.startswith("#")]
    return [
        bool(Apprise(url).notify(printable(body), title, notify_type=kind, body_format=NotifyFormat.TEXT))
        for url in receivers
    ]
