"""The list of sessions, as a table and as JSON."""

import datetime

from outlast.base.locations import short_name
from outlast.base.wording import one_line, printable
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View
from outlast.transcripts.listing import SessionList, SessionRow

_ID_WIDTH = 24


def _text(listing: SessionList, view: View) -> str:
    if not listing.rows:
        return printable(
            "".join(["No sessions found.\nLooked in:\n", *(f"  {folder}\n" for folder in listing.folders)])
        )
    cells = [("TOOL", "SESSION", "STARTED", "MESSAGES"), *map(_cells, listing.rows)]
    return "".join(
        f"{tool:<12} {name:<{_ID_WIDTH}} {started:<17} {messages}\n" for tool, name, started, messages in cells
    )


def _cells(row: SessionRow) -> tuple[str, str, str, str]:
    return short_name(row.session.harness), one_line(row.session.id)[:_ID_WIDTH], _local_start(row), str(row.messages)


def _local_start(row: SessionRow) -> str:
    """The file's time stands in where the store records no start."""
    try:
        started = datetime.datetime.fromisoformat(row.session.started).astimezone()
    except (ValueError, OverflowError, OSError):
        started = _modified(row).astimezone()
    return f"{started:%Y-%m-%d %H:%M}"


def _modified(row: SessionRow) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(int(min(max(row.stored.modified, 86_400), 2**35)), datetime.UTC)


def _json(listing: SessionList, view: View) -> str:
    sessions = [
        {
            "harness": row.session.harness,
            "id": row.session.id,
            "path": row.stored.path,
            "version": row.session.version or None,
            "cwd": row.session.cwd or None,
            "started": row.session.started or None,
            "modified": _modified(row).isoformat(),
            "messages": row.messages,
            "compactions": row.compactions,
            "skipped_lines": row.skipped_lines,
            "title": row.title or None,
        }
        for row in listing.rows
    ]
    return json_document("list", {"sessions": sessions, "looked_in": listing.folders, "problems": listing.problems})


FORMATS: Formats[SessionList] = {"text": _text, "json": _json}
