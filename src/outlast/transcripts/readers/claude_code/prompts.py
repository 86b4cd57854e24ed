"""What is in a text that Claude Code sends in the user's role, beside the user's own words."""

import re

from outlast.transcripts.speakers import is_machine_record

TEAMMATE = ("<teammate-message", "<agent-message")

_OPENING = re.compile("|".join(TEAMMATE))
_CLOSING = re.compile("</(?:teammate|agent)-message>")
_SENDER = re.compile(r'(?:teammate_id|from)="([^"]*)"')
_LEADS = ("lead", "team-lead")


def without_reminders(text: str) -> str:
    kept, *rest = text.split("<system-reminder>")
    for part in rest:
        _, closed, after = part.partition("</system-reminder>")
        kept += after if closed else f"<system-reminder>{part}"
    return kept


def teammates_words(text: str, *, opens_session: bool) -> tuple[str, list[str]]:
    """What a lead agent says in these teammates' messages, and what each of the others reports."""
    briefs: list[str] = []
    reports: list[str] = []
    for message in _OPENING.split(text)[1:]:
        attributes, _, body = message.partition(">")
        sender, body = _SENDER.search(attributes), _CLOSING.split(body)[0].strip()
        if body and not is_machine_record(body):
            (briefs if opens_session or (sender and sender[1] in _LEADS) else reports).append(body)
    return "\n\n".join(briefs), reports
