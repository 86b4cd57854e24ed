"""Finds the lines of a Claude Code transcript that a rewind abandoned.

What follows a rewind has the same parent as the prompt that it replaces, so only prompts are remembered.
"""

from collections.abc import Iterator

from outlast.base.values import Table, string, strings, table, tables
from outlast.transcripts.lines import joined, parse, read_lines
from outlast.transcripts.readers.claude_code.lines import PROGRESS, REPLY, RESULT

# How the first inner object of most lines starts.
_NEVER_A_PROMPT = (*REPLY, *RESULT, *PROGRESS)


def abandoned_lines(path: str) -> list[range]:
    abandoned: list[range] = []
    prompts: dict[str, tuple[int, str]] = {}
    for number, record in _prompts_and_boundaries(path):
        own = string(record.get("uuid"))
        if record.get("subtype") == "compact_boundary":
            first, replaced = prompts.get(string(record.get("logicalParentUuid")), (number, own))
            if replaced != own and _leaves_out(table(record.get("compactMetadata")), replaced):
                abandoned.append(range(first, number))
            prompts.clear()
        elif parent := _parent(record):
            first, replaced = prompts.get(parent, (number, own))
            if replaced != own:
                abandoned.append(range(first, number))
            prompts[parent] = (number, own)
    return abandoned


def _prompts_and_boundaries(path: str) -> Iterator[tuple[int, Table]]:
    for number, line in enumerate(read_lines(path)):
        if line.startswith(_NEVER_A_PROMPT, line.find(b"{", 1)):
            continue
        if line.startswith(b'{"type":"api-request') or (b'"user"' not in line and b'"compact_boundary"' not in line):
            continue
        if (record := parse(line)) and not record.get("isSidechain"):
            yield number, record


def _parent(record: Table) -> str:
    """What a prompt follows; empty for any other record."""
    content = table(record.get("message")).get("content")
    if record.get("type") != "user" or record.get("isMeta") or not joined(content):
        return ""
    if any(block.get("type") == "tool_result" for block in tables(content)):
        return ""
    # A first prompt has no parent. Nor has any prompt of a file written without links, but those lack an id.
    return string(record.get("parentUuid")) or (string(record.get("sessionId")) if "promptId" in record else "")


def _leaves_out(metadata: Table, prompt: str) -> bool:
    """Whether a compaction that follows this prompt's parent came after a rewind.

    An automatic one may precede the newest prompt, and a partial one starts at an earlier prompt on purpose.
    """
    kept = strings(table(metadata.get("preservedMessages")).get("uuids"))
    return metadata.get("trigger") == "manual" and "messagesSummarized" not in metadata and prompt not in kept
