"""Rules about files that a harness never loads."""

import re
from collections.abc import Sequence

from outlast.catalogue.kinds.discovery import Exclusion
from outlast.findings.lines import MAX_LINES, imported_by, prose_of
from outlast.findings.model import Finding, Rule, Stage, caused_by
from outlast.findings.repository import RepositoryPredictions
from outlast.predict.discovery.near_misses import near_misses
from outlast.project import paths

_WORDS_IN_A_POINTER = 60
_POINTED_AT = re.compile(r"(?i)\b(?:see|read|follow|refer to|are in|is in)\W{1,4}?([\w./-]{1,200}\.mdc?)\b")
_NEARLY_ALL = 0.95


def is_inherited(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether it only shows when the agent starts in a folder that the file is not in."""
    starts = [paths.join(repository.snapshot.root, start) for start in finding.starts]
    return bool(starts) and not any(paths.is_inside(finding.file, start) for start in starts)


def _is_mirrored(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether the file's text, or a skill of its name, arrives from another file."""
    if not repository.survey.may_quote(finding.file) or is_inherited(repository, finding):
        return False
    owner = repository.ownership.owner(finding.file)
    if paths.name_of(finding.file) in repository.ownership.skill_names:
        tail = "/" + "/".join(finding.file.split("/")[-2:])
        if any(file.endswith(tail) and file != finding.file for file in repository.delivered.get(owner, ())):
            return True
    harness = finding.harness if finding.rule is HIDDEN_FILE or _is_in_own_place(repository, finding) else None
    return repository.sends_all(harness, owner, prose_of(repository.snapshot, finding.file))


def _only_points(repository: RepositoryPredictions, finding: Finding) -> bool:
    """A few words that send other harnesses to a file which this one gets."""
    snapshot, ownership = repository.snapshot, repository.ownership
    words = b" ".join(line.words for line in prose_of(snapshot, finding.file) if not line.words.startswith(b"#"))
    if words.count(b" ") >= _WORDS_IN_A_POINTER or is_inherited(repository, finding):
        return False
    written = _POINTED_AT.findall(words.decode(errors="replace"))
    places = (paths.join(folder, path) for path in written for folder in (paths.parent(finding.file), snapshot.root))
    files = filter(None, map(snapshot.file_at, places))
    return any(finding.harness in repository.delivered.get(ownership.owner(file), {}).get(file, ()) for file in files)


def _is_nearly_a_copy(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Importing it would send nearly everything twice. Where the copies disagree, that is a finding of its own."""
    snapshot, delivered = repository.snapshot, repository.delivered.get(repository.ownership.owner(finding.file), {})
    lines = [line.words for line in prose_of(snapshot, finding.file)]
    beside = (
        file for file, readers in delivered.items() if finding.harness in readers and file not in repository.skill_files
    )
    sent = {line.words for file in beside for line in prose_of(snapshot, file)}
    return len(lines) < MAX_LINES and sum(line in sent for line in lines) >= _NEARLY_ALL * len(lines)


def _is_in_own_place(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether the file is plainly meant for this harness: it is in its folder, or has the name that marks it."""
    via = f"/{finding.span.via}".lower() if finding.span else ""
    signs = repository.catalogue.release(finding.harness).harness.configured_by
    return any(via == f"/{sign.lower()}" or f"/{sign}/" in via for sign in signs)


def _is_beside_the_point(repository: RepositoryPredictions, finding: Finding) -> bool:
    """A copy, or a document whose name only a harness that is not in use knows."""
    if _is_mirrored(repository, finding):
        return True
    return _may_be_a_document(repository, finding) and not _is_specific(repository, finding)


def _is_for_others(repository: RepositoryPredictions, finding: Finding) -> bool:
    return _is_wrapper(repository, finding) or _may_be_a_document(repository, finding)


def _is_wrapper(repository: RepositoryPredictions, finding: Finding) -> bool:
    """One harness's additions to a shared file, which it imports. The others are not meant to get them."""
    delivered = repository.delivered.get(repository.ownership.owner(finding.file), {})
    if finding.file not in delivered or not repository.survey.may_quote(finding.file):
        return False
    return any(finding.harness in delivered.get(file, ()) for file in imported_by(repository.snapshot, finding.file))


def _may_be_a_document(repository: RepositoryPredictions, finding: Finding) -> bool:
    """A README among rules, a nested page such as docs/agents.md, or a name that projects use for other things."""
    name, folder = paths.name_of(finding.file), paths.parent(finding.file)
    if name.lower().startswith("readme."):
        return True
    if repository.ownership.owner(finding.file) != folder:
        return False
    if finding.rule is MISNAMED_FILE:
        misses = near_misses(repository.catalogue.release(finding.harness), repository.snapshot)
        return folder != repository.snapshot.root and finding.file not in misses
    return not any(name in release.harness.configured_by for release in repository.known_releases)


HIDDEN_FILE = Rule(
    "hidden-file",
    "warning",
    "Another file stops this one from loading.",
    "Merge it into the file that hides it.",
    stage=Stage.NEVER_LOADS,
    is_fixable=True,
    matches=caused_by("hidden"),
    is_moot=lambda repository, finding: _is_mirrored(repository, finding) or _only_points(repository, finding),
    is_meant=lambda repository, finding: _is_for_others(repository, finding) or _is_nearly_a_copy(repository, finding),
)
MISNAMED_FILE = Rule(
    "misnamed-file",
    "warning",
    "A file would load under a slightly different name.",
    "Rename the file.",
    stage=Stage.NEVER_LOADS,
    is_fixable=True,
    matches=caused_by("misnamed"),
    is_moot=_is_mirrored,
    is_meant=_is_for_others,
)
UNLOADED_FILE = Rule(
    "unloaded-file",
    "warning",
    "None of the chosen harnesses loads this file.",
    stage=Stage.NEVER_LOADS,
    matches=caused_by("not-searched"),
    is_moot=_is_beside_the_point,
    is_meant=_is_for_others,
)
OUT_OF_REACH = Rule(
    "out-of-reach",
    "note",
    "A file loads only from another start folder. Only `predict` reports it.",
    "Start the agent in its folder, or add its text to a file that loads.",
    matches=caused_by("out-of-reach"),
)
NAME_TAKEN = Rule(
    "name-taken",
    "note",
    "A skill, command or rule has the name of another, which loads instead.",
    "Rename one of the two, unless they are copies.",
    matches=caused_by("name-taken"),
)


def told_once(repository: RepositoryPredictions, found: Sequence[Finding]) -> list[Finding]:
    """Harnesses read each other's files, so one that is passed over is reported only if none loads it.

    A file that nothing looks for is reported once, and only if no other finding explains it.
    """
    reached = repository.reached
    explained = reached.keys() | {finding.file for finding in found if finding.rule is not UNLOADED_FILE}
    unloaded: dict[str, Finding] = {}
    for finding in sorted(found, key=lambda finding: not _is_specific(repository, finding)):
        if finding.file not in explained:
            unloaded.setdefault(finding.file, finding)

    def is_told(finding: Finding) -> bool:
        if finding.rule is UNLOADED_FILE:
            return unloaded.get(finding.file) is finding
        if finding.rule is MISNAMED_FILE and _is_in_own_place(repository, finding):
            return finding.harness not in reached.get(finding.file, ())
        return finding.rule not in (MISNAMED_FILE, NAME_TAKEN) or finding.file not in reached

    return list(filter(is_told, found))


def _is_specific(repository: RepositoryPredictions, finding: Finding) -> bool:
    """The harness that has a record about this very kind of file gives the best reason."""
    release = repository.catalogue.release(finding.harness)
    exclusion = release.get(Exclusion, finding.records[-1]) if finding.records else None
    return bool(exclusion.behaviour.patterns if exclusion else finding.records)
