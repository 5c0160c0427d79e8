"""A business's story as the page gets it."""

import re

from osmleads.serve.stories import story
from tests.support.browsing import jargon_in

USERS_TEXT = re.compile("\u2068(.*?)\u2069")


def told(town, subject):
    """The answer and the details. Jargon anywhere in the story, history too, fails the test."""
    with town.workspace.connect() as connection:
        found = story(connection, town.workspace, str(subject))
    answer, details, history = (
        [text for _, texts in found[part] for text in texts] for part in ("answers", "details", "timeline")
    )
    answer.insert(0, found["headline"])
    assert jargon_in(USERS_TEXT.sub("", text) for text in answer + details + history) == []
    return tuple(USERS_TEXT.sub(r"\1", " ".join(texts)) for texts in (answer, details))
