"""Rules about what a branch changes, for `--since`: the main instructions, and the gate itself."""

from collections.abc import Iterator, Mapping

import attrs

from outlast.base.wording import one_line
from outlast.catalogue.source import LOCK_FILE, OWN_RECORDS
from outlast.findings.config import FILE_NAME, Config, Ignore, MustSurvive, place_in_settings
from outlast.findings.model import SEVERITIES, Finding, Rule
from outlast.findings.repository import CheckSettings, RepositoryPredictions
from outlast.findings.rules.coverage import start_lines
from outlast.formats.globs import gitignore_glob, has_wildcard, last_verdict
from outlast.predict.results import Prediction
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.snapshot import Snapshot

INSTRUCTIONS_LOST = Rule(
    "instructions-lost",
    "error",
    "With `--since`: a harness no longer starts with the team's main instructions.",
    f'If that is meant, add an `[[ignore]]` to {FILE_NAME} with `id = "instructions-lost"`, the `path` and a `reason`.',
)
GATE_LOOSENED = Rule(
    "gate-loosened",
    "warning",
    "With `--since`: the branch changes what `check` requires, or the records that it judges by.",
    "Have this change reviewed. Only the base's own settings can rate or ignore this finding.",
    is_always_shown=True,
)


def lost_instructions(before: RepositoryPredictions, now: RepositoryPredictions) -> Iterator[Finding]:
    """The main instructions are the source file, or else files that made up most of what a harness started with."""
    earlier = {prediction.release.id: prediction for prediction in before.survey.predictions}
    source = before.snapshot.file_at(before.source) if before.source else None
    for prediction in now.survey.predictions:
        if prediction.release.id not in earlier:
            continue
        had = start_lines(before.snapshot, earlier[prediction.release.id])
        has = start_lines(now.snapshot, prediction)
        kept = set[bytes]().union(*has.values())
        # A file that is rewritten in place has not been lost, nor has one whose text now arrives from elsewhere.
        gone = {
            f: lines for f, lines in had.items() if now.snapshot.file_at(f) not in has and _is_mostly_gone(lines, kept)
        }
        if source in gone:
            yield _lost(before, now, prediction, source)
        elif 2 * sum(map(len, gone.values())) > sum(map(len, had.values())):
            yield _lost(before, now, prediction, max(gone, key=lambda file: (len(gone[file]), file)))


def _is_mostly_gone(lines: set[bytes], kept: set[bytes]) -> bool:
    return 2 * len(lines & kept) < len(lines)


def _lost(before: RepositoryPredictions, now: RepositoryPredictions, prediction: Prediction, file: str) -> Finding:
    spans = [span for span in prediction.by_file().get(file, ()) if not span.is_markup and not span.present.start]
    if not now.snapshot.file_at(file):
        why = "it was deleted, or moved to where this harness does not look"
    else:
        why = (
            (spans[0].reason or f"it loads only {spans[0].trigger}") if spans else "it is empty, or nothing imports it"
        )
    _, text = before.survey.first_instruction(file, (0, len(before.snapshot.content(file))))
    message = f"no longer loads at start: {why}"
    path = now.snapshot.display(file)
    return Finding(INSTRUCTIONS_LOST, file, path, 1, message, harness=prediction.release.id, text=text)


def loosened_settings(snapshot: Snapshot, before: Config, now: Config, rules: Mapping[str, Rule]) -> Iterator[Finding]:
    """A removal that is declared with its reason is only noted."""
    for word, message in (*_loosened_entries(before, now, rules), *_loosened_keys(before, now)):
        yield Finding(GATE_LOOSENED, *place_in_settings(snapshot, word), message)
    for ignore in now.ignore:
        if not any(_is_same(ignore, other) for other in before.ignore):
            place = place_in_settings(snapshot, ignore.path or ignore.id or "")
            added = Finding(GATE_LOOSENED, *place, f"now ignores {_scope_of(ignore)}")
            is_declared = ignore.id == INSTRUCTIONS_LOST.id and ignore.reason and not has_wildcard(ignore.path or "*")
            yield attrs.evolve(added, severity="note", remedy="") if is_declared else added


def _loosened_entries(before: Config, now: Config, rules: Mapping[str, Rule]) -> Iterator[tuple[str, str]]:
    """Each as a word by which to find its line, and a message."""
    for entry in before.must_survive:
        if not any(_covers(other, entry) for other in now.must_survive):
            what = one_line(f'"{entry.text}"' if entry.text else entry.path or "", 120)
            yield "must_survive", f"drops or narrows the `must_survive` entry for {what}"
    for name, rule in rules.items():
        old, new = (config.severity.get(name, rule.severity) for config in (before, now))
        if SEVERITIES.index(new) > SEVERITIES.index(old):
            yield name, f"lowers `{name}` from {old} to {new}"


def _loosened_keys(before: Config, now: Config) -> Iterator[tuple[str, str]]:
    if folders := sorted(set(now.sample_folders) - set(before.sample_folders)):
        yield "sample_folders", f"now leaves out folders called {one_line(', '.join(folders), 120)}"
    if before.fail_on_weak_evidence and not now.fail_on_weak_evidence:
        yield "fail_on_weak_evidence", "turns off `fail_on_weak_evidence`"
    if (ceiling := before.max_start_tokens) and (now.max_start_tokens is None or now.max_start_tokens > ceiling):
        yield "max_start_tokens", f"raises or drops `max_start_tokens`, which was {ceiling:,}"
    if before.source and before.source != now.source:
        yield "source", f"no longer names {one_line(before.source)} as the `source`"
    if before.conditions != now.conditions:
        yield "conditions", "changes the `conditions` that are assumed"


def _covers(entry: MustSurvive, earlier: MustSurvive) -> bool:
    holds_for_as_many = not entry.harnesses or bool(
        earlier.harnesses and set(earlier.harnesses) <= set(entry.harnesses)
    )
    return holds_for_as_many and (entry.text, entry.path, entry.start) == (earlier.text, earlier.path, earlier.start)


def _is_same(one: Ignore, other: Ignore) -> bool:
    return (one.id, one.path, one.harness) == (other.id, other.path, other.harness)


def _scope_of(ignore: Ignore) -> str:
    parts = (f"`{ignore.id}`" if ignore.id else "every finding", ignore.path and f"in {ignore.path}")
    scope = " ".join(filter(None, (*parts, ignore.harness and f"for {ignore.harness}")))
    return one_line(f"{scope} ({ignore.reason})" if ignore.reason else scope, 240)


def changed_harnesses(snapshot: Snapshot, before: CheckSettings, now: CheckSettings) -> Iterator[Finding]:
    """An upgrade is a note: what it makes worse is among the other findings."""
    had, has = before.releases_by_id, now.releases_by_id
    place = place_in_settings(snapshot, "harnesses")
    if dropped := [name for name in had if name not in has]:
        yield Finding(GATE_LOOSENED, *place, f"no longer checks {', '.join(dropped)}")
    is_other = before.catalogue.digest != now.catalogue.digest
    if is_other or set(now.harnesses).isdisjoint(now.config.harnesses):
        place = paths.child(snapshot.root, LOCK_FILE), LOCK_FILE, 1
    moved = [release for name, release in has.items() if name in had and release not in before.harnesses]
    if is_other and now.has_own_records:
        own = min(find_files(snapshot, snapshot.root, f"{OWN_RECORDS}/**/*.toml"), default=place[0])
        message = f"changes the project's own records, on which the verdicts rest (catalogue {now.catalogue.version})"
        yield Finding(GATE_LOOSENED, own, snapshot.display(own), 1, message)
    elif moved := [f"catalogue {now.catalogue.version}", *moved] if is_other else moved:
        remedy = "What that makes worse is among the other findings."
        yield Finding(GATE_LOOSENED, *place, f"moves the check to {', '.join(moved)}", severity="note", remedy=remedy)


def added_filters(before: RepositoryPredictions, now: RepositoryPredictions) -> Iterator[Finding]:
    """Files under a git filter count as unchanged, because comparing them would mean running it."""
    for folder in now.snapshot.folders_holding(".gitattributes"):
        file = paths.child(folder, ".gitattributes")
        old, new = (
            each.content(file) if each.kind(file) == "file" else b"" for each in (before.snapshot, now.snapshot)
        )
        known = set(old.splitlines())
        for number, line in enumerate(new.decode(errors="replace").splitlines(), 1):
            pattern, *attributes = line.split() or [""]
            if line.encode() in known or not any(each.startswith("filter=") for each in attributes):
                continue
            glob = [gitignore_glob(pattern)]
            inside = (paths.relative(each, folder) for each in now.files if paths.is_inside(each, folder))
            if any(last_verdict(glob, each.split("/"), False) for each in inside):
                message = "puts instructions under a git filter; where that is set up, they count as unchanged"
                yield Finding(GATE_LOOSENED, file, now.snapshot.display(file), number, message)
