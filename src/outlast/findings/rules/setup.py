"""Rules about what surrounds the instructions: files that cannot be read, settings, trust and hooks."""

from collections.abc import Iterator, Sequence

from outlast.findings.model import Finding, Rule, caused_by
from outlast.findings.repository import RepositoryPredictions
from outlast.project import paths
from outlast.project.tracked import guessed_private


def _is_in_broken_settings(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether the settings file that defines the hook is reported as a whole."""
    via = paths.join(repository.snapshot.root, finding.span.via) if finding.span else finding.file
    return (finding.harness, repository.snapshot.file_at(via)) in repository.malformed_settings


def _unjudged(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    failure, guessed = repository.snapshot.checkout.failure, guessed_private(repository.snapshot)
    if failure and guessed:
        first, *others = map(repository.snapshot.display, sorted(guessed))
        message = f"was taken as ignored, although git may track it: {' '.join(failure.split())}"
        yield Finding(NOT_JUDGED, min(guessed), first, 1, message, related=tuple(others))


UNREADABLE = Rule(
    "unreadable",
    "error",
    "A file or folder cannot be read, so nothing is known about it.",
    "Until it can be read, this report says nothing about it.",
)
MALFORMED_SETTINGS = Rule(
    "malformed-settings",
    "error",
    "A harness refuses a settings file, or an agent's file stops it from starting.",
    "Fix the file.",
)
MISPLACED_KEY = Rule(
    "misplaced-key", "warning", "A key that changes what loads is in the wrong table, or is spelt in another way."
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
HOOK_CANNOT_RUN = Rule(
    "hook-cannot-run",
    "warning",
    "A hook never runs: its script is missing or not executable, or the harness skips its entry or its file. "
    "Or a `!` command in a skill fails.",
    "Fix the hook's entry or its script.",
    matches=caused_by("cannot-run", "wrong-settings-file"),
    is_moot=_is_in_broken_settings,
)
HOOK_OUTPUT_DROPPED = Rule(
    "hook-output-dropped",
    "warning",
    "What a hook prints never reaches the model, or its script lacks the keys that would take it there.",
    matches=caused_by("output-dropped"),
)
SCENARIO = Rule(
    "scenario", "note", "The skill or subagent that was asked about does not exist. Only `predict` reports it."
)
NOT_JUDGED = Rule(
    "not-judged",
    "warning",
    "`check` could not judge a file: git is missing or refuses the repository, or `--since` cannot compare it.",
    "Run `check` where git can read the repository.",
    is_always_shown=True,
    find=_unjudged,
)
