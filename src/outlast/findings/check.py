"""The findings of `outlast check`: those of every start folder, each told once, at the severity that the team wants."""

import re
from collections.abc import Iterable, Iterator

import attrs

from outlast.base.ranges import BOM, merged
from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.content import Format
from outlast.findings.advice import advised
from outlast.findings.config import Config
from outlast.findings.lines import prose_of
from outlast.findings.model import Finding, Severity, harness_findings, span_finding, without_moot, worst_first
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.drift import drifted_rules
from outlast.findings.rules.links import broken_links
from outlast.findings.rules.required import unmet_requirements
from outlast.formats.front_matter import read_front_matter
from outlast.predict.context.limits import MAX_IMPORTS, MAX_PARSED_BYTES
from outlast.predict.results import Prediction
from outlast.project import paths
from outlast.project.tracked import is_in_absent_submodule, is_private

_NEVER_LOADS = frozenset({"hidden-file", "unloaded-file", "misnamed-file"})
_AFTER_COMPACTION = frozenset({"lost-at-compaction", "gone-until-triggered"})
_MOST_RELATED = 8
_IMPORTED = re.compile(rb"(?<!\S)@([^\s,;)]*[^\s,;).])")


@attrs.frozen
class Checked:
    """`ignored` counts what `outlast.toml` left out. `since` is the revision compared with, and `known` what it had."""

    outlook: RepositoryPredictions
    findings: tuple[Finding, ...]
    ignored: int
    since: str | None = None
    commit: str | None = None
    known: int = 0

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def check(outlook: RepositoryPredictions) -> Checked:
    config = outlook.team.config
    seen = [*_predicted(outlook), *broken_links(outlook)]
    found = [quieter for finding in seen if (quieter := _quietened(outlook, finding))]
    missed = _left_without_instructions(outlook, found)
    explained = {finding.file for finding in missed}
    found = [f for f in found if f.code != "unloaded-file" or f.file not in explained] + missed
    unmet = list(unmet_requirements(outlook))
    covered = {(finding.harness, finding.file) for finding in unmet}
    found = [f for f in found if f.severity == "error" or not f.ranges or (f.harness, f.file) not in covered]
    found += [*unmet, *drifted_rules(outlook)]
    kept = [_rated(config, advised(outlook, f)) for f in found if not config.ignores(f.code, f.path, f.harness)]
    return Checked(outlook, tuple(worst_first(kept)), len(found) - len(kept))


def _predicted(outlook: RepositoryPredictions) -> list[Finding]:
    sightings: dict[object, list[tuple[Prediction, Finding]]] = {}
    for prediction in outlook.predictions:
        for finding in harness_findings(outlook.survey, prediction):
            detail = None if finding.ranges else (finding.line, finding.message)
            key = (prediction.scenario.harness, finding.code, finding.file, detail)
            sightings.setdefault(key, []).append((prediction, finding))
    at_root = {span.file for each in outlook.survey.predictions for span in each.spans if span.present.start}
    found = [
        _as_one(outlook, seen)
        for seen in sightings.values()
        if seen[0][1].file in at_root or outlook.territory.is_ours(seen[0][1].file)
    ]
    # Every folder with instructions was tried, so what is still out of reach never loads.
    found = [
        attrs.evolve(f, code="unloaded-file", severity="warning") if f.code == "out-of-reach" else f for f in found
    ]
    return without_moot(found, outlook.predictions)


def _as_one(outlook: RepositoryPredictions, seen: list[tuple[Prediction, Finding]]) -> Finding:
    """The worst of what several start folders show, with the folders that show it."""
    prediction, worst = min(seen, key=lambda sighting: sighting[1].bytes or (0, 0))
    starts = [each.scenario.start for each, finding in seen if finding.bytes == worst.bytes]
    return attrs.evolve(
        worst,
        ranges=tuple(merged(stretch for _, finding in seen for stretch in finding.ranges)),
        starts=() if starts[0] == outlook.snapshot.root else tuple(map(outlook.snapshot.display, starts)),
        related=_sharing_budget(prediction, worst),
    )


def _sharing_budget(prediction: Prediction, finding: Finding) -> tuple[str, ...]:
    """The other files that spend the budget which cut this one, if they are few."""
    budget = prediction.release.get(Budget, finding.records[-1]) if finding.code == "cut-by-budget" else None
    if budget is None or budget.behaviour.per != "total":
        return ()
    members = set(budget.behaviour.members)
    others = {span.path for span in prediction.spans if any(span.present) and not members.isdisjoint(span.records)}
    others.discard(finding.path)
    return tuple(sorted(others, key=len)) if len(others) <= _MOST_RELATED else ()


def _quietened(outlook: RepositoryPredictions, finding: Finding) -> Finding | None:
    """None where nothing is lost; a note where the loss is likely to be meant."""
    if finding.code in _AFTER_COMPACTION and not prose_of(outlook.snapshot, finding.file):
        return None
    if finding.code == "foreign-key" and _says_always(outlook, finding.file):
        return None
    if finding.code in _NEVER_LOADS:
        if _is_mirrored(outlook, finding) or (finding.code == "unloaded-file" and finding.file in outlook.held_back):
            return None
        is_meant = _is_wrapper(outlook, finding) or _may_be_a_document(outlook, finding)
    elif finding.code == "lost-at-compaction":
        release = outlook.team.catalogue.release(finding.harness)
        formats = filter(None, (release.get(Format, record) for record in finding.records))
        is_meant = any(each.behaviour.scope for each in formats)
    elif finding.code in ("broken-import", "import-refused"):
        is_meant = _is_inherited(outlook, finding) or _is_optional(outlook, finding)
    else:
        is_meant = False
    return attrs.evolve(finding, severity="note") if is_meant else finding


def _says_always(outlook: RepositoryPredictions, file: str) -> bool:
    """Whether the file has some harness's switch for loading always, so that no scope was meant."""
    catalogue, values = outlook.team.catalogue, read_front_matter(outlook.snapshot.content(file), "lines").values
    formats = (
        record.behaviour for harness in catalogue.harness_ids for record in catalogue.release(harness).all(Format)
    )
    switches = (each.scope.always_by for each in formats if each.scope and each.scope.always_by)
    return any(values.get(switch.name) == str(switch.equals).lower() for switch in switches)


def _is_mirrored(outlook: RepositoryPredictions, finding: Finding) -> bool:
    """Whether the file's text, or a skill of its name, arrives from another file."""
    if not outlook.survey.may_quote(finding.file) or _is_inherited(outlook, finding):
        return False
    owner = outlook.territory.owner(finding.file)
    if paths.name_of(finding.file) in outlook.territory.skill_names:
        tail = "/" + "/".join(finding.file.split("/")[-2:])
        if any(file.endswith(tail) for file in outlook.delivered.get(owner, ())):
            return True
    harness = finding.harness if finding.code == "hidden-file" else None
    return outlook.sends_all(harness, owner, prose_of(outlook.snapshot, finding.file))


def _is_wrapper(outlook: RepositoryPredictions, finding: Finding) -> bool:
    """One harness's additions to a shared file, which it imports. The others are not meant to get them."""
    owner = outlook.territory.owner(finding.file)
    if finding.file not in outlook.delivered.get(owner, ()) or not outlook.survey.may_quote(finding.file):
        return False
    imports = _IMPORTED.findall(outlook.snapshot.content(finding.file)[:MAX_PARSED_BYTES].removeprefix(BOM))[
        :MAX_IMPORTS
    ]
    targets = (paths.join(paths.parent(finding.file), path.decode(errors="replace")) for path in imports)
    files = (outlook.snapshot.file_at(target) or "" for target in targets)
    return any(finding.harness in outlook.delivered[owner].get(file, ()) for file in files)


def _may_be_a_document(outlook: RepositoryPredictions, finding: Finding) -> bool:
    """A README among rules, a nested page such as docs/agents.md, or a name that projects use for other things."""
    name, folder = paths.name_of(finding.file), paths.parent(finding.file)
    if name.lower().startswith("readme."):
        return True
    if outlook.territory.owner(finding.file) != folder:
        return False
    if finding.code == "misnamed-file":
        return folder != outlook.snapshot.root
    catalogue = outlook.team.catalogue
    return not any(name in catalogue.release(harness).harness.configured_by for harness in catalogue.harness_ids)


def _is_inherited(outlook: RepositoryPredictions, finding: Finding) -> bool:
    """Whether it only shows when the agent starts in a folder that the file is not in."""
    starts = [paths.join(outlook.snapshot.root, start) for start in finding.starts]
    return bool(starts) and not any(paths.is_inside(finding.file, start) for start in starts)


def _is_optional(outlook: RepositoryPredictions, finding: Finding) -> bool:
    """An import of what each person may or may not have: a file that git ignores, or a submodule's."""
    snapshot, target = outlook.snapshot, paths.join(paths.parent(finding.file), finding.target)
    if not finding.target or not paths.is_inside(target, snapshot.root):
        return snapshot.kind(finding.file) == "link"
    tracked = outlook.team.tracked
    return is_private(snapshot, target, tracked) or is_in_absent_submodule(snapshot, target, tracked)


def _left_without_instructions(outlook: RepositoryPredictions, found: Iterable[Finding]) -> list[Finding]:
    explained = {finding.harness for finding in found if finding.code in ("hidden-file", "malformed-settings")}
    return [finding for finding in _source_missed(outlook) if finding.harness not in explained]


def _source_missed(outlook: RepositoryPredictions) -> Iterator[Finding]:
    source = outlook.snapshot.file_at(outlook.source) if outlook.source else None
    for prediction in outlook.survey.predictions if source else ():
        if not any(span.present.start and span.part in ("text", "setting") for span in prediction.spans):
            missed = [span for span in prediction.spans if span.file == source and span.cause == "not-searched"]
            for span in missed[:1]:
                finding = span_finding(outlook.survey, prediction.release, span, [span.bytes], "no-instructions")
                yield attrs.evolve(finding, message=f"does not load, nor does any other file at start: {span.reason}")


def _rated(config: Config, finding: Finding) -> Finding:
    """A finding without records is about the repository alone, so it needs no evidence about a harness."""
    severity = config.severity.get(finding.code, finding.severity)
    is_weak = bool(finding.records) and (finding.disputed or finding.evidence in ("community-reported", "unknown"))
    if severity == "error" and is_weak and not config.fail_on_weak_evidence:
        severity = "warning"
    return finding if severity == finding.severity else attrs.evolve(finding, severity=severity)
