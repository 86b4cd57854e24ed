"""Tells a person's prompt from what an app put around it, whichever harness the app drives."""

import re

from outlast.transcripts.lines import parse

# Named for what they are, unlike the tags with which people structure a prompt of their own.
_WRAPPER = re.compile(r"\s*+<(system[-_][a-z]+|ide_[a-z_]+|[a-z-]{1,40}-(?:event|command))(?:\s[^<>]{0,200})?>")


def without_wrappers(text: str) -> str:
    """What follows the tagged blocks that apps put before a prompt."""
    start = 0
    while tag := _WRAPPER.match(text, start):
        closing = f"</{tag[1]}>"
        if (end := text.find(closing, tag.end())) < 0:
            break
        start = end + len(closing)
    return text[start:]


def is_machine_record(text: str) -> bool:
    """Whether a text is one JSON object, as programs send each other through the queue of prompts."""
    return text.lstrip().startswith("{") and parse(text) is not None
