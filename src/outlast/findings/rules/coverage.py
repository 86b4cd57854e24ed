"""Rules about a harness that goes without what the team's others get."""

from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from outlast.base.wording import counted
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.model import Release
from outlast.findings.advice import skill_folders
from outlast.findings.lines import prose_of, within
from outlast.findings.losses import loss_finding
from outlast.findings.model import Finding, Rule, Stage
from outlast.findings.pieces import Kind, Piece, pieces_of
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.hidden import HIDDEN_FILE
from outlast.findings.rules.setup import MALFORMED_SETTINGS
from outlast.formats.globs import fixed_folder
from outlast.predict.results import Prediction
from outlast.predict.spans import support
from outlast.project.snapshot import Snapshot

# So few are often what one person's editor left behind.
_FEW_RULES = 2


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


def _gaps(repository: RepositoryPredictions, found: Sequence[Finding]) -> Iterator[Finding]:
    """A file that has a finding of its own, or that is held back or cannot be judged, is not counted as missing."""
    pieces = pieces_of(repository) if len(repository.releases) > 1 else {}
    settled = {(f.harness, f.file) for f in found if f.rule.stage is Stage.NEVER_LOADS or f.severity == "error"}
    spans = ((prediction.release.id, span) for prediction in repository.predictions for span in prediction.spans)
    settled |= {(harness, span.file) for harness, span in spans if span.cause in ("disabled", "gap")}
    for prediction in repository.survey.predictions:
        harness, has_skills = prediction.release.id, bool(skill_folders(prediction.release))
        usable = {piece: files for piece, files in pieces.items() if has_skills or piece.kind != "skill"}
        missing = {
            piece: min(files)
            for piece, files in usable.items()
            if not any((harness, file) in settled or harness in readers for file, readers in files.items())
            and not any(_is_made_up_for(repository, harness, piece, file) for file in files)
        }
        if missing:
            readers = {piece: set[str]().union(*files.values()) for piece, files in usable.items()}
            yield _gap(repository, prediction, readers, missing)


def _is_made_up_for(repository: RepositoryPredictions, harness: str, piece: Piece, file: str) -> bool:
    """Whether the harness gets the file's text elsewhere, or the team has set the file aside."""
    snapshot = repository.snapshot
    if repository.config.ignores(COVERAGE_GAP.id, snapshot.display(file), harness):
        return True
    return piece.kind != "skill" and repository.sends_all(harness, piece.folder, prose_of(snapshot, file))


def _gap(
    repository: RepositoryPredictions, prediction: Prediction, readers: dict[Piece, set[str]], missing: dict[Piece, str]
) -> Finding:
    snapshot, release = repository.snapshot, prediction.release
    lacking = Counter(piece.kind for piece in missing)
    theirs = {
        piece: others for piece, each in readers.items() if piece.kind in lacking and (others := each - {release.id})
    }
    offered, others = Counter(piece.kind for piece in theirs), set[str]().union(*theirs.values())
    *shares, last = (
        f"{offered[kind] - count:,} of {counted(offered[kind], kind)}" for kind, count in lacking.most_common()
    )
    gets = f"{', '.join(shares)} and {last}" if shares else last
    who = f"{repository.catalogue.release(min(others)).harness.name} gets" if len(others) == 1 else "the others get"
    first, *rest = (
        missing[piece] for piece in sorted(missing, key=lambda piece: (-lacking[piece.kind], len(piece.folder), piece))
    )
    records = next((span.records for span in prediction.spans if span.file == first), ())
    backing = support(release, records)
    return Finding(
        COVERAGE_GAP,
        first,
        snapshot.display(first),
        1,
        f"does not load: {release.harness.name} gets {gets} that {who}",
        severity="warning" if _is_wide(repository, prediction, readers, missing) else "note",
        remedy=_remedy(release, lacking),
        harness=release.id,
        amount=len(missing),
        related=tuple(map(snapshot.display, rest)),
        evidence=backing.grade,
        disputed=backing.disputed,
        records=records,
    )


def _is_wide(
    repository: RepositoryPredictions, prediction: Prediction, readers: dict[Piece, set[str]], missing: dict[Piece, str]
) -> bool:
    """Whether it lacks most pieces of some kind, or every rule, and its own instructions do not say where they are."""
    snapshot, total = repository.snapshot, Counter(piece.kind for piece in readers)
    at_start = {span.file for span in prediction.spans if span.present.start and span.part == "text"}
    own_text = b"".join(map(snapshot.content, at_start)).decode(errors="replace")
    unmentioned = Counter(
        piece.kind
        for piece, file in missing.items()
        if (fixed_folder(repository.ownership.patterns[file]) if piece.name else snapshot.display(file)) not in own_text
    )
    has_rules = any(piece.kind == "rule" and piece not in missing for piece in readers)
    if has_rules or (total["rule"] <= _FEW_RULES and not repository.settings.are_named):
        del unmentioned["rule"]
    return any(2 * count > total[kind] for kind, count in unmentioned.items())


def _remedy(release: Release, lacking: Counter[Kind]) -> str:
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
    "A harness lacks skills, rules or nested files that another gets. It is a note if the gap is small.",
    is_fixable=True,
    find=_gaps,
)
