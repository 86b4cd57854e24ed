"""Finds the lines of a Claude Code transcript that a rewind abandoned.

A prompt typed after a rewind has the same parent as the prompt that it replaces, so only prompts are remembered.
"""

from outlast.transcripts.lines import parse, read_lines, string, table, tables

_HEAD_BYTES = 700


def abandoned_lines(path: str) -> list[range]:
    abandoned: list[range] = []
    prompts: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(read_lines(path)):
        head = line[:_HEAD_BYTES]
        if b'"role":"assistant"' in head or b'"tool_use_id"' in head or b'"type":"progress"' in head:
            continue
        if (b'"user"' not in line and b'"compact_boundary"' not in line) or not (record := parse(line)):
            continue
        if record.get("subtype") == "compact_boundary" and not record.get("isSidechain"):
            prompts.clear()
        if record.get("type") != "user" or record.get("isSidechain") or "parentUuid" not in record:
            continue
        blocks = tables(table(record.get("message")).get("content"))
        if record.get("isMeta") or any(block.get("type") == "tool_result" for block in blocks):
            continue
        parent, own = string(record["parentUuid"]), string(record.get("uuid"))
        # A first prompt has no parent. Nor has any prompt of a file written without links, but those lack a source.
        if not parent and "promptSource" not in record and "promptId" not in record:
            continue
        parent = parent or string(record.get("sessionId"))
        first, replaced = prompts.get(parent, (number, own))
        if replaced != own:
            abandoned.append(range(first, number))
        prompts[parent] = (number, own)
    return abandoned
