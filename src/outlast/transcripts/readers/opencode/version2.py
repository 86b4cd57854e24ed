"""The messages of OpenCode 2, put in the shape that version 1 gave them: facts about each, and its parts."""

from collections.abc import Iterable, Iterator

from outlast.base.values import Table, lookup, string, strings, table, tables
from outlast.transcripts.lines import joined

StoredMessage = tuple[Table, list[Table]]


def as_version_1(messages: Iterable[Table]) -> Iterator[StoredMessage]:
    for message in messages:
        kind, info = message.get("type"), {"id": message.get("id")}
        if kind == "user":
            yield info | {"role": kind}, [{"type": "text", "text": message.get("text")}]
        elif kind == "assistant":
            parts = [_tool(part) if part.get("type") == "tool" else part for part in tables(message.get("content"))]
            yield info | {"role": kind, "tokens": message.get("tokens")}, parts
        elif kind == "synthetic":
            loaded = strings(lookup(message, "metadata.instruction.paths"))
            yield info, [{"type": "synthetic", "text": message.get("text"), "loaded": loaded}]
        elif kind == "compaction" and message.get("status") == "completed":
            request = {"auto": message.get("reason") != "manual", "tail_start_id": lookup(message, "metadata.keepID")}
            yield info, [{"type": "compaction", **request}]
            yield (
                {"role": "assistant", "summary": True, "finish": True},
                [{"type": "text", "text": message.get("summary")}],
            )


def _tool(part: Table) -> Table:
    state = table(part.get("state"))
    details = table(state.get("metadata"))
    output = joined(state.get("content")) or string(lookup(state, "error.message"))
    state = state | {"output": output, "metadata": details | {"dir": details.get("directory")}}
    return {"type": "tool", "callID": part.get("id"), "tool": part.get("name"), "state": state}
