"""Rules about what surrounds the instructions: files that cannot be read, settings, trust and hooks."""

from outlast.findings.model import Rule, caused_by

UNREADABLE = Rule(
    "unreadable",
    "error",
    "A file or folder cannot be read, so nothing is known about it.",
    "Until it can be read, this report says nothing about it.",
)
MALFORMED_SETTINGS = Rule(
    "malformed-settings", "error", "A harness cannot parse one of its settings files.", "Fix the file."
)
UNTRUSTED = Rule(
    "untrusted",
    "warning",
    "Text loads only once the project or its hook is trusted. Only `predict` reports it.",
    matches=caused_by("untrusted", "unapproved"),
)
UNREAD_SETTINGS = Rule(
    "unread-settings", "note", "Settings are read only in a trusted project. Only `predict` reports it."
)
HOOK_OUTPUT_DROPPED = Rule(
    "hook-output-dropped", "warning", "What a hook prints never reaches the model.", matches=caused_by("output-dropped")
)
SCENARIO = Rule("scenario", "note", "A skill named with `--skill` does not exist. Only `predict` reports it.")
