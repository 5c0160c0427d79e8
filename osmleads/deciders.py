"""The person who decides: the check of `--by`, and how a decision is credited."""

from datetime import datetime

from osmleads.terminal import one_line
from osmleads_core.sidecar.errors import WrongCall


def named_person(by: str) -> str:
    """The one check of `--by`. Our own hints say `--by NAME`, and get pasted."""
    name = " ".join(by.split())
    letters = "".join(filter(str.isalnum, name))
    if not letters or letters.casefold() == "name":
        raise WrongCall(
            f"A decision needs a name, and --by is {'the placeholder ' + name if letters else 'blank'}; "
            "give the name of the person who decides."
        )
    return name


def who_and_when(decided_by: str, decided_at: datetime) -> str:
    return f"by {one_line(decided_by)} on {decided_at:%Y-%m-%d %H:%M:%S} UTC"
