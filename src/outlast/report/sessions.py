"""The list of sessions, as a table and as JSON."""

import datetime

from outlast.base.locations import short_name
from outlast.base.wording import one_line, printable
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View
from outlast.transcripts.listing import SessionList, SessionRow

_TOOL_WIDTH = 12
_ID_WIDTH = 24
_PROJECT_WIDTH = 24
_TITLE_WIDTH = 50


def _text(listing: SessionList, view: View) -> str:
    if not listing.rows:
        return printable(
            "".join(["No sessions found.\nLooked in:\n", *(f"  {folder}\n" for folder in listing.folders)])
        )
    rows = [("TOOL", "SESSION", "STARTED", "MESSAGES"), *map(_cells, listing.rows)]
    tool_width = max(_TOOL_WIDTH, *(len(row[0]) for row in rows))
    lines = [
        f"{tool:<{tool_width}} {name:<{_ID_WIDTH}} {started:<17} {messages}" for tool, name, started, messages in rows
    ]
    if view.everything:
        details = [("COMPACTIONS", "PROJECT", "TITLE"), *map(_details, listing.rows)]
        width, project_width = max(map(len, lines)), max(len(project) for _, project, _ in details)
        lines = [
            f"{line:<{width}}  {compactions:<11}  {project:<{project_width}}  {title}".rstrip()
            for line, (compactions, project, title) in zip(lines, details, strict=True)
        ]
    return "\n".join(lines) + "\n"


def _details(row: SessionRow) -> tuple[str, str, str]:
    folder = row.session.cwd.replace("\\", "/").rstrip("/").rpartition("/")[2]
    compactions = "?" if row.compactions is None else str(row.compactions)
    return compactions, one_line(folder, _PROJECT_WIDTH) or "?", one_line(row.title, _TITLE_WIDTH)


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
