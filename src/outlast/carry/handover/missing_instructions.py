"""What the catalogue predicts for a session's project: what outlasts a compaction, and what a receiver will lack."""

import os
from collections.abc import Iterable, Iterator
from typing import Literal

import attrs

from outlast.base.files import decode
from outlast.base.locations import (
    harness_id,
)
from outlast.base.ranges import Range, merged
from outlast.carry.digest.digest import Digest
from outlast.catalogue.kinds.harness import Note
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import is_version
from outlast.formats.markdown_lines import import_on
from outlast.predict.evaluate import predict, predict_all
from outlast.predict.results import Prediction, Span
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.quoting import may_quote
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.transcripts.retention import retained_messages

Standing = Literal["in-use", "on-demand", "other"]

_PROSE = ("text", "body")


@attrs.frozen
class Lasting:
    """What a compaction leaves whatever the summary says: instructions, and some of the user's turns."""

    instructions: list[str]
    user_turns: set[int]
    notes: list[str]


@attrs.frozen
class Missing:
    """Text that the receiver will not load. The earlier session had it, would have had it on demand, or neither.

    `text` is empty where the file is only to be named.
    """

    path: str
    standing: Standing
    why: str
    text: str = ""


@attrs.frozen
class InstructionGap:
    """The instructions that a receiving harness will not load."""

    harness: str
    name: str
    missing: list[Missing]
    notes: list[str]


def what_lasts(digest: Digest, folder: str) -> Lasting:
    catalogue, snapshot = load_catalogue(), take_snapshot(folder)
    prediction = predict(catalogue, snapshot, Scenario(_own_release(digest), paths.portable(folder)))
    # A skill is left out: this session may never have invoked it.
    kept = [span for span in prediction.spans if span.verdict == "survives" and span.part in ("text", "setting")]
    texts = [_text(snapshot, span.file, [span.bytes]) for span in kept]
    release = prediction.release
    controls = [note.behaviour.text for note in release.all(Note) if note.behaviour.topic == "controls"]
    others = [f"To compact in {release.harness.name}: {text}" for text in controls if "/compact" not in text]
    turns = {message.turn for message in retained_messages(release.id, digest.as_typed)}
    return Lasting(texts, turns, _notes(digest, snapshot) + others)


def _own_release(digest: Digest) -> str:
    """The release that wrote the transcript, where it says."""
    session = digest.session
    return f"{session.harness}@{session.version}" if is_version(session.version) else session.harness


def _notes(digest: Digest, snapshot: Snapshot) -> list[str]:
    notes = [f"{snapshot.display(path)} could not be read: {why}." for path, why in snapshot.unreadable.items()]
    if digest.session.cwd and not digest.folder:
        notes.append("The session's folder is not on this machine, so the current folder's files were used.")
    return notes


def instruction_gap(digest: Digest, receiver: str) -> InstructionGap:
    """`receiver` is `ID` or `ID@VERSION`. `codex` is taken too, as `outlast list` shows it."""
    target = load_catalogue().release(harness_id(receiver))
    folder = digest.folder or os.getcwd()
    snapshot, start, source = take_snapshot(folder), paths.portable(folder), _own_release(digest)
    touched = (
        os.path.join(folder, digest.short_path(path)) for path in (*digest.activity.read, *digest.activity.edited)
    )
    skills = {*digest.activity.skills, *(given.name for given in digest.instructions.values() if given.name)}
    read = tuple(paths.portable(path) for path in touched if os.path.isfile(path))
    scenarios = [
        Scenario(source, start, read=read, skills=tuple(sorted(skills))),
        Scenario(source, start),
        Scenario(f"{target.id}@{target.version}", start),
    ]
    had, could_have, received = predict_all(load_catalogue(), snapshot, scenarios)
    comparison = _Comparison(snapshot, received)
    missing = {found.path: found for found in comparison.lacking(had, "in-use")}
    for found in (
        *comparison.recorded(digest, had),
        *comparison.lacking(could_have, "on-demand"),
        *comparison.others(),
    ):
        missing.setdefault(found.path, found)
    return InstructionGap(target.id, target.harness.name, list(missing.values()), _notes(digest, snapshot))


def _loaded(prediction: Prediction) -> dict[str, list[Span]]:
    files: dict[str, list[Span]] = {}
    for span in prediction.spans:
        if span.part in _PROSE and (span.present.start or span.present.touched):
            files.setdefault(span.file, []).append(span)
    return files


def _text(snapshot: Snapshot, file: str, ranges: Iterable[Range]) -> str:
    data = snapshot.content(file)
    return "\n".join(decode(data[begin:end]).strip("\r\n") for begin, end in merged(ranges))


def _lines(text: str) -> set[str]:
    """What a text says, for telling a copy of it. A line that only imports another file says nothing."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return {line for line in lines if line and not import_on(line)}


def _loaded_lines(snapshot: Snapshot, prediction: Prediction) -> set[str]:
    texts = (_text(snapshot, file, (span.bytes for span in spans)) for file, spans in _loaded(prediction).items())
    return set().union(*map(_lines, texts))


class _Comparison:
    """Compares other predictions with what the receiver loads."""

    def __init__(self, snapshot: Snapshot, received: Prediction) -> None:
        self._snapshot = snapshot
        self._spans = received.by_file()
        self._loaded = _loaded(received)
        self._lines = _loaded_lines(snapshot, received)

    def lacking(self, prediction: Prediction, standing: Standing) -> Iterator[Missing]:
        for file, spans in _loaded(prediction).items():
            is_skill = spans[0].part == "body"
            text = self._not_received(file, spans)
            if _lines(text) - self._lines:
                wanted = standing == "in-use" or not is_skill
                quoted = wanted and may_quote(self._snapshot, file, prediction.found_by_harness)
                yield Missing(spans[0].path, standing, self._why(file, spans[0].trigger), text if quoted else "")
            elif is_skill and standing == "in-use":
                yield Missing(spans[0].path, standing, "This skill was in use, and loads only when it is invoked.")

    def recorded(self, digest: Digest, had: Prediction) -> Iterator[Missing]:
        """What the transcript shows that the session was given, and no file here accounts for."""
        known = self._lines | _loaded_lines(self._snapshot, had)
        for given in digest.instructions.values():
            if given.text and not os.path.exists(given.path) and _lines(given.text) - known:
                why = "The transcript records it; the file is not here."
                yield Missing(digest.short_path(given.path or given.name) or "(unnamed)", "in-use", why, given.text)

    def others(self) -> Iterator[Missing]:
        """The project's remaining instruction files."""
        for file, spans in self._spans.items():
            unread = [
                span
                for span in spans
                if span.verdict in ("ignored", "cut") and span.part in _PROSE and not span.is_markup
            ]
            inside = paths.is_inside(file, self._snapshot.root)
            if inside and unread and _lines(self._not_received(file, unread)) - self._lines:
                yield Missing(spans[0].path, "other", self._why(file, ""))

    def _not_received(self, file: str, spans: list[Span]) -> str:
        """The text of these spans that the receiver's do not cover, from the start of a line."""
        data = self._snapshot.content(file)
        ranges = merged(span.bytes for span in spans)
        for first, last in (span.bytes for span in self._loaded.get(file, ())):
            last = data.rfind(b"\n", 0, last) + 1 if last < len(data) else last
            pieces = (piece for begin, end in ranges for piece in ((begin, min(end, first)), (max(begin, last), end)))
            ranges = [(begin, end) for begin, end in pieces if begin < end]
        return _text(self._snapshot, file, ranges)

    def _why(self, file: str, trigger: str) -> str:
        reasons = (span.reason for span in self._spans.get(file, ()) if span.reason and not span.is_markup)
        reason = next(reasons, "it is not among the files that load").rstrip(".")
        return f"Not loaded: {reason}." + (f" The earlier harness loads it {trigger.rstrip('.')}." if trigger else "")
