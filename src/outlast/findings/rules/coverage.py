"""Rules about a harness that goes without what the team's others get."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from outlast.base.wording import counted
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.model import Release
from outlast.findings.advice import fixed_folder, skill_folders
from outlast.findings.lines import prose_of, within
from outlast.findings.losses import loss_finding
from outlast.findings.model import Finding, Rule, Stage
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.hidden import HIDDEN_FILE
from outlast.findings.rules.setup import MALFORMED_SETTINGS
from outlast.formats.globs import has_wildcard
from outlast.predict.results import Prediction
from outlast.predict.spans import support
from outlast.project import paths
from outlast.project.snapshot import Snapshot


class _Piece(NamedTuple):
    """A skill, a rule or a folder's own file. Copies for different harnesses share a folder and a name."""

    kind: str
    folder: str
    name: str


def start_lines(snapshot: Snapshot, prediction: Prediction) -> dict[str, set[bytes]]:
    """By file, the lines of prose that are in the first request. A line that only imports a file is none."""
    found = {}
    for file, spans in prediction.by_file().items():
        if ranges := [span.bytes for span in spans if span.present.start and span.part in ("text", "setting")]:
            found[file] = {line.words for line in set(within(snapshot, file, ranges)) & set(prose_of(snapshot, file))}
    return {file: lines for file, lines in found.items() if lines}


def _without_instructions(repository: RepositoryPredictions, found: Sequence[Finding]) -> Iterator[Finding]:
    explained = {finding.harness for finding in found if finding.rule in (HIDDEN_FILE, MALFORMED_SETTINGS)}
    source = repository.snapshot.file_at(repository.source) if repository.source else None
    for prediction in repository.survey.predictions:
        release, unreached = prediction.release, ("not-searched", "import-not-followed")
        span = next((span for span in prediction.spans if span.file == source and span.cause in unreached), None)
        if span and release.id not in explained and not _starts_with_prose(repository.snapshot, prediction):
            finding = loss_finding(repository.survey, prediction, span, [span.bytes], NO_INSTRUCTIONS)
            yield attrs.evolve(finding, explains=(span.file,))


def _starts_with_prose(snapshot: Snapshot, prediction: Prediction) -> bool:
    sent = (span for span in prediction.spans if span.present.start)
    return any(span.part == "setting" or (span.part == "text" and prose_of(snapshot, span.file)) for span in sent)


def _main_rules(repository: RepositoryPredictions) -> set[str]:
    """The rules that a harness starts with in place of a file such as AGENTS.md."""
    main = set()
    for prediction in repository.survey.predictions:
        files = {span.file for span in prediction.spans if span.present.start and span.part == "text"}
        if all(has_wildcard(repository.ownership.patterns.get(file, "")) for file in files):
            main |= files
    return main


def _pieces(repository: RepositoryPredictions) -> dict[_Piece, dict[str, set[str]]]:
    """For each piece, its files and the harnesses that get each. The root's own file is left to other rules."""
    ownership, pieces = repository.ownership, dict[_Piece, dict[str, set[str]]]()
    main = _main_rules(repository)
    for folder, files in repository.delivered.items():
        for file, by_harness in files.items():
            pattern, name = ownership.patterns.get(file), paths.name_of(file)
            if pattern is None or name.lower().startswith("readme.") or file in main:
                continue
            if name in ownership.skill_names:
                piece = _Piece("skill", folder, paths.name_of(paths.parent(file)))
            elif file in repository.skill_files or file not in repository.sent_texts:
                continue
            elif has_wildcard(pattern):
                piece = _Piece("rule", folder, name.partition(".")[0].lower())
            elif folder != repository.snapshot.root and prose_of(repository.snapshot, file):
                piece = _Piece("nested file", folder, "")
            else:
                continue
            pieces.setdefault(piece, {})[file] = set(by_harness)
    return pieces


def _gaps(repository: RepositoryPredictions, found: Sequence[Finding]) -> Iterator[Finding]:
    pieces = _pieces(repository) if len(repository.releases) > 1 else {}
    told = {(finding.harness, finding.file) for finding in found if finding.rule.stage is Stage.NEVER_LOADS}
    told |= {(finding.harness, finding.file) for finding in found if finding.severity == "error"}
    unjudged = {
        (p.release.id, s.file) for p in repository.predictions for s in p.spans if s.cause in ("disabled", "gap")
    }
    for prediction in repository.survey.predictions:
        release, offered, missing = prediction.release, Counter[str](), dict[_Piece, str]()
        readers, has_skills = set[str](), bool(skill_folders(release))
        for piece, files in pieces.items():
            others = set[str]().union(*files.values()) - {release.id}
            if not others or (piece.kind == "skill" and not has_skills):
                continue
            readers |= others
            offered[piece.kind] += 1
            is_settled = any((release.id, file) in told or (release.id, file) in unjudged for file in files)
            if not is_settled and not any(_gets(repository, release, piece, *each) for each in files.items()):
                missing[piece] = min(files)
        if missing:
            yield _gap(repository, prediction, offered, missing, sorted(readers))


def _gets(repository: RepositoryPredictions, release: Release, piece: _Piece, file: str, readers: set[str]) -> bool:
    """Whether it gets the file or its text, or the team has set the file aside."""
    snapshot = repository.snapshot
    if release.id in readers or repository.config.ignores(COVERAGE_GAP.id, snapshot.display(file), release.id):
        return True
    return piece.kind != "skill" and repository.sends_all(release.id, piece.folder, prose_of(snapshot, file))


def _gap(
    repository: RepositoryPredictions,
    prediction: Prediction,
    offered: Counter[str],
    missing: dict[_Piece, str],
    readers: list[str],
) -> Finding:
    """A note if it gets most of each kind, or if its own instructions tell it where the files are."""
    snapshot, release = repository.snapshot, prediction.release
    lacking = Counter(piece.kind for piece in missing)
    own_text = b"".join(
        snapshot.content(file) for file in {s.file for s in prediction.spans if s.present.start and s.part == "text"}
    )
    unmentioned = Counter(
        piece.kind for piece, file in missing.items() if _place(repository, piece, file) not in own_text
    )
    is_wide = any(2 * count > offered[kind] for kind, count in unmentioned.items())
    shares = [f"{offered[kind] - count:,} of {counted(offered[kind], kind)}" for kind, count in lacking.most_common()]
    others = f"{repository.catalogue.release(readers[0]).harness.name} gets" if len(readers) == 1 else "the others get"
    first, *rest = sorted(missing.values(), key=lambda file: (file.count("/"), file))
    spans = prediction.by_file().get(first, [])
    backing = support(release, spans[0].records if spans else ())
    return Finding(
        COVERAGE_GAP,
        first,
        snapshot.display(first),
        1,
        f"does not load: {release.harness.name} gets {' and '.join(shares)} that {others}",
        severity="warning" if is_wide else "note",
        remedy=_remedy(release, lacking),
        harness=release.id,
        amount=len(missing),
        related=tuple(map(snapshot.display, rest)),
        evidence=backing.grade,
        disputed=backing.disputed,
        records=spans[0].records if spans else (),
    )


def _place(repository: RepositoryPredictions, piece: _Piece, file: str) -> bytes:
    """What instructions would say to send the agent there: a tool's folder, or a nested file's path."""
    pattern = repository.ownership.patterns[file]
    return (fixed_folder(pattern) if piece.name else repository.snapshot.display(file)).encode(errors="replace")


def _remedy(release: Release, lacking: Counter[str]) -> str:
    rules = (each.behaviour for each in release.all(Discovery) if each.behaviour.searches_project)
    named = next((each.configured.name for each in rules if each.configured and each.configured.holds_names), None)
    ways = {
        "skill": f"link the skills into {next(iter(skill_folders(release)), '')}",
        "nested file": f"list the nested files' name under `{named}`"
        if named
        else "give those folders a file that it reads",
        "rule": "put the rules that it needs in a file that it reads, or name their folder there",
    }
    said = "; ".join(ways[kind] for kind, _ in lacking.most_common())
    return f"{said[0].upper()}{said[1:]}."


NO_INSTRUCTIONS = Rule(
    "no-instructions",
    "warning",
    "A harness starts without any of the repository's instructions.",
    "Put the text in a file that this harness loads at start.",
    stage=Stage.NEVER_LOADS,
    is_fixable=True,
    wording="does not load, nor do any other instructions at start: {reason}",
    find=_without_instructions,
)
COVERAGE_GAP = Rule(
    "coverage-gap",
    "warning",
    "A harness lacks skills, rules or nested files that another gets. It is a note if it has most of them.",
    is_fixable=True,
    find=_gaps,
)
