"""`digest`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "digest")
@click.option(
    "--test", is_flag=True, help="Send it even if nothing waits, and exit with 1 if it does not arrive."
)
def digest_command(test: bool) -> Outcome:
    """Send what waits for a person to the receivers of [alerts], and print it.

    It lists decisions, failed loads, old data, cut-off applies, and standing approvals that end soon. It also
    says what standing approvals have written since the last digest, and how to undo that.

    \b
    Example: osmleads digest
    """
    from osmleads.alerts.digest import note_sent, read_digest
    from osmleads.alerts.sending import MAX_LINES, send_alert

    workspace = open_workspace()
    if test:
        workspace.settings.alerts.secret("urls", "[alerts]")
    digest = read_digest(workspace)
    lines = digest["lines"] or ["Nothing waits."]
    is_sent = bool(digest["lines"] or test) and send_alert(
        workspace, digest["title"], lines, is_failure=False
    )
    if is_sent and len(lines) <= MAX_LINES:
        note_sent(workspace, digest)
    text = "\n".join([*lines, "Sent." if is_sent else "Not sent."])
    return Outcome(digest | {"is_sent": is_sent}, text, int(test and not is_sent))
