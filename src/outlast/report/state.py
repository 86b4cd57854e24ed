"""What `outlast state` did, as text or JSON."""

import itertools
import os

from outlast.base.wording import counted, one_line
from outlast.carry.state.file import TITLES
from outlast.carry.state.review import Review
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View


def as_text(review: Review, view: View) -> str:
    terminal = view.terminal
    path = one_line(review.path.removeprefix(os.getcwd() + os.sep))
    entries = counted(len(review.entries), "entry", "entries")
    lacking = f" It lacks {entries} that `outlast state` would add." if review.entries else ""
    headlines = {
        "created": f"Created {path} with {entries}.",
        "updated": f"Added {entries} to {path}.",
        "unchanged": f"Nothing to add to {path}.",
        "dry-run": f"Would add {entries} to {path}.",
        "checked": f"{path} {'is stale' if review.warnings else 'shows no sign of being stale'}.{lacking}",
    }
    lines = [headlines[review.outcome]]
    for section, offers in itertools.groupby(review.entries, lambda offer: offer.section):
        lines += ["", terminal.paint(TITLES["en"][section], "bold")]
        lines += [f"  + {one_line(offer.item.wording, terminal.width - 4)}" for offer in offers]
    remarks = [terminal.wrap(warning, "stale: ") for warning in review.warnings]
    remarks += [terminal.wrap(note, "note: ") for note in review.notes]
    if review.entries and review.outcome in ("created", "updated"):
        remarks.append("Read it over: a line that you delete or reword is not added again.")
    return "\n".join([*lines, *([""] if remarks and review.entries else ()), *remarks]) + "\n"


def as_json(review: Review, _: View) -> str:
    entries = [
        {
            "section": offer.section,
            "text": one_line(offer.item.wording),
            "role": offer.item.role,
            "turn": offer.item.turn,
        }
        for offer in review.entries
    ]
    body = {
        "path": os.path.abspath(review.path),
        "outcome": review.outcome,
        "session": review.session,
        "entries": entries,
        "warnings": review.warnings,
        "notes": review.notes,
    }
    return json_document("state", body)


FORMATS: Formats[Review] = {"text": as_text, "json": as_json}
