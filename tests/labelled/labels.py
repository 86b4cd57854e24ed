"""Labelled sessions: the committed positions and verdicts, joined with the words in each transcript."""

import json
from dataclasses import dataclass
from pathlib import Path

LABELS_FILE = "labels.json"
LOSSES = {"weakened", "lost"}


@dataclass(frozen=True)
class Label:
    """A rule or an instruction file's name, with its verdict at each later compaction, counted from 1."""

    text: str
    line: int
    source: str
    verdicts: dict[int, str]

    @property
    def was_lost(self):
        return bool(LOSSES & set(self.verdicts.values()))


@dataclass(frozen=True)
class Session:
    """A transcript and its labels. `compactions` holds the line of each summary."""

    transcript: Path
    harness: str
    compactions: list[int]
    sentences: int
    characters: list[int]
    rules: list[Label]
    instructions: list[Label]


def transcript_name(entry):
    return f"{entry['repository']}/{entry['path']}".replace("/", "_")


def read_sessions(folder):
    return [_session(folder, entry) for entry in json.loads((folder / LABELS_FILE).read_bytes())]


def _session(folder, entry):
    transcript = folder.resolve() / transcript_name(entry)
    lines = transcript.read_bytes().split(b"\n")
    compactions = entry["compactions"]

    def label(found):
        escaped = lines[found["line"] - 1][found["start"] : found["end"]]
        verdicts = {compactions.index(int(line)) + 1: verdict for line, verdict in found["verdicts"].items()}
        return Label(json.loads(b'"' + escaped + b'"'), found["line"], found.get("source", "file"), verdicts)

    return Session(
        transcript,
        entry["harness"],
        compactions,
        entry["sentences"],
        entry["characters"],
        [label(rule) for rule in entry["rules"]],
        [label(instruction) for instruction in entry["instructions"]],
    )


def letters(text):
    """Text without case, spacing, punctuation or markup, which reports change."""
    return "".join(filter(str.isalnum, text.casefold()))


def states(reported, rule):
    """Whether reported text is this rule: it holds the rule and not much else, or is a good part of the rule."""
    text, quote = letters(reported), letters(rule.text)
    if quote in text:
        return len(text) <= max(400, 2 * len(quote))
    return text in quote and len(text) >= min(30, len(quote) / 2)
