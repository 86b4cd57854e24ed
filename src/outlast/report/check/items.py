"""What the formats of `check` share: findings joined across harnesses, and the words for them."""

from collections.abc import Iterable
from typing import NamedTuple

from outlast.findings.check import Checked
from outlast.findings.config import FILE_NAME
from outlast.findings.model import Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.report.predict.matrix import release_name

MEANINGS = {
    "unreadable": "A file or folder cannot be read, so nothing is known about it.",
    "malformed-settings": "A harness cannot parse one of its settings files.",
    "must-survive": "Text marked `must_survive` is not in the context after a compaction.",
    "must-survive-missing": "A `must_survive` entry matches no instruction.",
    "cut-by-budget": "A size limit cuts instructions as they load.",
    "broken-import": "An import, a symlink or a path in the settings leads to no file.",
    "untrusted": "Text loads only once the project or its hook is trusted.",
    "hidden-file": "Another file stops this one from loading.",
    "no-instructions": "A harness starts without any of the repository's instructions.",
    "misnamed-file": "A file would load under a slightly different name.",
    "dropped-file": "A harness drops a file because of its front matter.",
    "import-refused": "A harness does not follow an import: too deep, too far out, or of the wrong type.",
    "lost-at-compaction": "Text loads once and is gone for good after a compaction.",
    "hook-output-cut": "A hook prints more than the harness passes on.",
    "hook-output-dropped": "What a hook prints never reaches the model.",
    "skill-end-cut": "The end of a skill is cut when it is invoked, or at a compaction.",
    "listing-cut": "A skill's description is cut or left out of the listing.",
    "unloaded-file": "None of the chosen harnesses loads this file.",
    "drifted-rule": "Two harnesses get copies of one rule that no longer agree.",
    "foreign-key": "Front matter scopes a rule with another tool's key.",
    "glob-matches-nothing": "A rule is scoped to files that do not exist.",
    "malformed-front-matter": "Front matter cannot be parsed, so its keys may have no effect.",
    "out-of-reach": "A file loads only from another start folder.",
    "name-taken": "A skill, command or rule has the name of one that wins.",
    "import-not-followed": "A harness sends an import as it is written, without the file.",
    "unread-settings": "Settings are read only in a trusted project.",
    "gone-until-triggered": "A nested or path-scoped rule is gone after a compaction until it is triggered again.",
    "skills-crowded-out": "A skill may be dropped at a compaction if many others were invoked.",
    "scenario": "A skill that was asked for does not exist.",
}


class JoinedFinding(NamedTuple):
    """A finding, with the names of all the harnesses that have the same one."""

    finding: Finding
    harnesses: tuple[str, ...]

    @property
    def sentence(self) -> str:
        """All that there is to say, for formats that have one message."""
        finding = self.finding
        who = f"{', '.join(self.harnesses)}: " if self.harnesses else ""
        quote = f' First affected: "{finding.text}"' if finding.text else ""
        tag = f" [{evidence(finding)}]" if finding.records else ""
        subject = finding.path if finding.message[:1].islower() else f"{finding.path}:"
        return f"{who}{subject} {finding.message}{started(finding)}.{quote} {finding.remedy}".rstrip() + tag


def items(outlook: RepositoryPredictions, findings: Iterable[Finding]) -> list[JoinedFinding]:
    joined: dict[object, tuple[Finding, dict[str, None]]] = {}
    for each in findings:
        same = (each.code, each.severity, each.path, each.line, each.message, each.remedy, evidence(each))
        names = joined.setdefault(same, (each, {}))[1]
        if each.harness:
            names[outlook.team.catalogue.release(each.harness).harness.name] = None
    return [JoinedFinding(finding, tuple(names)) for finding, names in joined.values()]


def evidence(finding: Finding) -> str:
    return finding.evidence + ", disputed" * finding.disputed if finding.records else ""


def started(finding: Finding) -> str:
    if not finding.starts:
        return ""
    others = len(finding.starts) - 1
    return f", when started in {finding.starts[0]}/" + f" or {counted(others, 'other folder')}" * bool(others)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def title(outlook: RepositoryPredictions) -> str:
    names = ", ".join(map(release_name, outlook.team.releases)) or "no harness is configured"
    return f"{outlook.snapshot.root}: {names} (catalogue {outlook.team.catalogue.version})"


def totals(checked: Checked, found: list[JoinedFinding]) -> str:
    counts = {level: sum(item.finding.severity == level for item in found) for level in ("error", "warning", "note")}
    summary = ", ".join(counted(count, level) for level, count in counts.items() if count)
    if checked.since is None:
        return f"{summary or 'No findings'}."
    since = f"since {checked.since} ({checked.commit[:10] if checked.commit else 'no commit yet'})"
    known = f" Not shown: {counted(checked.known, 'finding')} that did not get worse." * bool(checked.known)
    return (f"{summary} {since}." if summary else f"Nothing is worse {since}.") + known


def assumptions(outlook: RepositoryPredictions, ignored: int = 0) -> list[str]:
    others, left_out = len(outlook.territory.starts) - 1, len(outlook.territory.left_out)
    starts = "the root" + f" and {counted(others, 'folder')} with instructions" * bool(others)
    foreign = f"{counted(left_out, 'file')} in samples, skills' folders, ignored paths or other repositories"
    said = [
        f"Long sessions, started in {starts}, with the project trusted and nothing from your home or above the root."
    ]
    if not outlook.team.harnesses:
        said = [f"Name the team's harnesses with --harness, or under `harnesses` in {FILE_NAME}."]
    return (
        said
        + [f"Left out: {foreign}."] * bool(left_out)
        + [f"{FILE_NAME} ignores {counted(ignored, 'finding')}."] * bool(ignored)
    )
