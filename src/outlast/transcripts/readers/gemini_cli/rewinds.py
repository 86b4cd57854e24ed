"""Finds the lines of a Gemini CLI chat that a `$rewindTo` abandoned."""

from outlast.base.values import string, table
from outlast.transcripts.lines import joined, parse, read_lines


def abandoned_lines(path: str) -> list[range]:
    if not any(line.find(b'"$rewindTo"', 0, 20) > 0 for line in read_lines(path)):
        return []
    abandoned: list[range] = []
    lines: dict[str, int] = {}
    prompts: dict[int, int] = {}
    # A compaction copies its tail under new ids. Rewinding to a copy abandons the original too.
    originals: dict[str, range] = {}
    restart = closing = -1
    for number, line in enumerate(read_lines(path)):
        record = table(parse(line))
        if own := string(record.get("id")):
            lines.setdefault(own, number)
            if record.get("type") == "user" and (text := joined(record.get("content"))):
                if restart > closing and prompts.get(hash(text), number) < restart:
                    originals[own] = range(prompts[hash(text)], restart)
                prompts[hash(text)] = number
        elif (target := string(record.get("$rewindTo"))) in lines:
            abandoned += [range(lines[target], number), originals.get(target, range(0))]
        elif "sessionId" in table(record.get("$set")):
            restart = number
        else:
            closing = number
    return abandoned
