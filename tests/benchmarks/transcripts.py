"""Makes a large JSONL transcript by repeating a real one, with new ids and new words in every round.

usage: python -m tests.benchmarks.transcripts SOURCE OUT [MEGABYTES [--same-words]]
"""

import json
import re
import string
import sys
import zlib
from pathlib import Path

# A private-use character stands where each round puts its own letters.
SLOT = "\ue000"
ID_KEYS = {"uuid", "parentUuid", "logicalParentUuid", "headUuid", "tailUuid", "uuids", "id", "tool_use_id", "call_id"}
TEXT_KEYS = {"text", "content", "message", "command", "file_path", "output", "arguments", "stdout"}
IDENTIFIER = r"[a-z]+(?:_[a-z]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+"
WORD = re.compile(rf"""(?<![\w<\\/"-])(?:(?P<identifier>{IDENTIFIER})|[a-z]{{7,}})\b(?![>"])""")
# Harnesses mark their own text by its opening words.
UNTOUCHED_OPENING = 60


def grow(source, out, megabytes, text_keys=TEXT_KEYS):
    """Write whole rounds of `source` to `out` until it has that size. Returns the number of rounds."""
    with open(source, encoding="utf-8") as lines:
        records = [with_slots(json.loads(line), text_keys) for line in lines if line.strip()]
    template = "".join(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    parts = template.encode("utf-8", "backslashreplace").split(SLOT.encode())
    rounds = 0
    with open(out, "wb") as file:
        while file.tell() < megabytes * 1_000_000:
            file.write(letters(rounds).encode().join(parts))
            rounds += 1
    return rounds


def with_slots(value, text_keys, key=""):
    """Every id, every identifier and a third of the long words differ by round, so that no cache flatters a run."""
    if isinstance(value, dict):
        return {name: with_slots(inner, text_keys, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [with_slots(inner, text_keys, key) for inner in value]
    if isinstance(value, str) and key in ID_KEYS:
        return value + SLOT
    if isinstance(value, str) and key in text_keys:
        return WORD.sub(marked, value)
    return value


def marked(word):
    changes = word["identifier"] or (word.start() > UNTOUCHED_OPENING and zlib.crc32(word[0].encode()) % 3 == 0)
    return word[0][:2] + SLOT + word[0][2:] if changes else word[0]


def letters(number):
    return "".join(string.ascii_lowercase[number // 26**place % 26] for place in range(3))


if __name__ == "__main__":
    size = float(sys.argv[3]) if len(sys.argv) > 3 else 100
    rounds = grow(Path(sys.argv[1]), Path(sys.argv[2]), size, () if "--same-words" in sys.argv else TEXT_KEYS)
    print(f"Wrote {sys.argv[2]} ({rounds} rounds)")
