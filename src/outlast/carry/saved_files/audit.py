"""Compares a snapshot with the disk, and both with what a transcript shows the model got back."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import attrs

from outlast.audit.items import Item
from outlast.base.errors import OutlastError
from outlast.base.redact import redact
from outlast.base.wording import counted
from outlast.carry.saved_files.snapshot import SavedFile, SavedFiles, default_skills_dirs, find_skills, save_file
from outlast.carry.state.written import Written
from outlast.transcripts.compaction import LatestCompaction
from outlast.transcripts.events import Instructions
from outlast.transcripts.transcript import Transcript

Category = Literal["missing-skill-body", "stale-reattach", "missing-file", "claude-md-new-text-lost"]

_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n.*?^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FILLED_IN = re.compile(r"\$(?:ARGUMENTS|\d|\{)|!`")
_GUTTED_BYTES = 64


@attrs.frozen
class SavedFileProblem:
    """A problem with one file, and the `lines` that the model lacks. It is `confirmed` if it was seen."""

    category: Category
    path: str
    detail: str
    fix: str
    lines: tuple[str, ...] = ()
    confirmed: bool = True


@attrs.define
class SnapshotAudit:
    """The result of `outlast audit`."""

    taken_at: str
    session: str | None = None
    problems: list[SavedFileProblem] = attrs.Factory(list)
    sound: list[tuple[str, str]] = attrs.Factory(list)
    """The path and state of each file without a problem."""
    notes: list[str] = attrs.Factory(list)


def _lacking(latest: LatestCompaction, lines: Iterable[str]) -> tuple[str, ...]:
    """Those of the lines that the model has not had, in any words, since the compaction."""
    texts = [*(latest.boundary.texts() if latest.boundary else ()), *latest.added]
    texts += [given.text or "" for given in latest.after.values()]
    present = dict.fromkeys(line for text in texts for line in body_lines(text))
    written = Written(present)
    return tuple(x for x in lines if x not in present and not written.holds(Item("constraint", x, "user", 0)))


def body_lines(text: str) -> list[str]:
    """The lines that a harness would send, with white space folded."""
    body = _COMMENT.sub("", _FRONT_MATTER.sub("", text.removeprefix("\ufeff")))
    return [" ".join(line.split()) for line in body.splitlines() if line.strip()]


def audit_snapshot(
    snapshot: SavedFiles,
    transcript: Transcript | None = None,
    *,
    skills_dirs: Sequence[str] | None = None,
    claude_md: str | None = None,
    memory: str | None = None,
) -> SnapshotAudit:
    """The keyword arguments say where things are now, if not where the snapshot found them."""
    audit = SnapshotAudit(snapshot.taken_at, transcript.session.id if transcript else None)
    auditor = _Auditor(audit, snapshot, _usable(transcript, audit.notes), transcript.session.cwd if transcript else "")
    folders = skills_dirs or [path for path in snapshot.skills_dirs if os.path.isdir(path)] or default_skills_dirs()
    on_disk = find_skills(folders, audit.notes.append)
    recorded = {skill.path for skill in snapshot.skills}
    for skill in snapshot.skills:
        elsewhere = [path for name, path in on_disk if name == skill.name and path not in recorded]
        in_place = os.path.lexists(skill.path) and not (skills_dirs and elsewhere)
        auditor.skill(skill, skill.path if in_place else next(iter(elsewhere), skill.path))
    names = {skill.name for skill in snapshot.skills}
    audit.notes += [
        f"The skill {name} is new since the snapshot: {path}" for name, path in on_disk if name not in names
    ]
    if snapshot.claude_md:
        auditor.instructions(snapshot.claude_md, claude_md or snapshot.claude_md.path)
    if snapshot.memory_md and (now := auditor.current(snapshot.memory_md, memory, "missing-file")):
        auditor.passed(snapshot.memory_md, now)
    return audit


def _usable(transcript: Transcript | None, notes: list[str]) -> LatestCompaction | None:
    if transcript is None:
        notes.append("Only the disk was compared. Add --with-summary or --session to see what the model got back.")
        return None
    if transcript.unauditable:
        raise OutlastError(f"{transcript.path}: cannot be audited: {transcript.unauditable}")
    latest = LatestCompaction(transcript.events(tool_output=False, usage=False))
    if transcript.skipped_lines:
        notes.append(f"{counted(transcript.skipped_lines, 'line')} of the transcript could not be read.")
    if latest.boundary is None:
        notes.append("No compaction boundary found in this transcript. Only the disk was compared.")
    return latest if latest.boundary else None


def _was_cut(text: str, earlier: Instructions | None) -> bool:
    as_loaded = (earlier and earlier.text) or ""
    shorter = len(text.strip()) < len(as_loaded.strip()) and as_loaded.startswith(text[: len(text) // 2])
    return shorter or "truncated" in text[-200:]


@attrs.frozen
class _Auditor:
    """Judges each saved file, and adds the result to `audit`."""

    audit: SnapshotAudit
    snapshot: SavedFiles
    latest: LatestCompaction | None
    session_folder: str

    def current(self, saved: SavedFile, path: str | None, category: Category) -> SavedFile | None:
        """The file as it is now, unless that is a problem."""
        path = path or saved.path
        fix = "Restore it from its `content` in the snapshot."
        try:
            now = save_file(path)
        except OutlastError as error:
            detail = f"It cannot be read: {error}" if os.path.exists(path) else "It is no longer on the disk."
            self._report(category, path, detail, fix)
            return None
        gutted = saved.name is not None and now.bytes <= _GUTTED_BYTES < saved.bytes / 2
        if gutted or (body_lines(saved.content) and not body_lines(now.content)):
            self._report(category, path, f"Its text is gone: {saved.bytes:,} bytes then, {now.bytes:,} now.", fix)
            return None
        return now

    def passed(self, saved: SavedFile, now: SavedFile, remark: str = "") -> None:
        self.audit.sound.append((now.path, ("unchanged" if now.sha256 == saved.sha256 else "changed") + remark))

    def skill(self, saved: SavedFile, path: str) -> None:
        if (now := self.current(saved, path, "missing-skill-body")) is None:
            return
        earlier, given = self._given(saved, now)
        again = "Ask the agent to read the file again."
        if given and given.text is not None:
            if not self._is_stale(saved, now, given.text, earlier, again):
                self.passed(saved, now, "; the model has its current text")
        elif earlier and not given and self.latest and self.latest.boundary and self.latest.boundary.shows_returns:
            detail = f"The skill {saved.name} was in use before the compaction and was not put back."
            self._report("missing-skill-body", now.path, detail, "Invoke the skill again.")
        else:
            self.passed(saved, now)

    def instructions(self, saved: SavedFile, path: str) -> None:
        if (now := self.current(saved, path, "missing-file")) is None:
            return
        old = set(body_lines(saved.content))
        added = [line for line in body_lines(now.content) if line not in old]
        earlier, given = self._given(saved, now)
        text = given.text if given else None
        fix = "Paste these lines into the session."
        lost = _lacking(self.latest, added) if self.latest else tuple(added)
        if text is not None and lost:
            detail = f"The model got back a stale copy, without {counted(len(lost), 'line')} added since the snapshot."
            self._report("claude-md-new-text-lost", now.path, detail, fix, lost)
        elif text is not None:
            if added or not self._is_stale(saved, now, text, earlier, "Ask the agent to read the file again."):
                self.passed(saved, now, "; the model has its current text")
        elif self.latest and earlier and earlier.timing == "start" and not self.latest.replied:
            self.audit.notes.append(f"{now.path} has not been sent again yet. Audit again after the next reply.")
        elif lost:
            detail = f"The model may lack {counted(len(lost), 'line')} added since the snapshot"
            detail += ": the transcript does not show the file coming back." if self.latest else "."
            self._report("claude-md-new-text-lost", now.path, detail, fix, lost, confirmed=False)
        else:
            self.passed(saved, now, "; its new lines are in the context" if added else "")

    def _is_stale(self, saved: SavedFile, now: SavedFile, text: str, earlier: Instructions | None, fix: str) -> bool:
        """Reports a copy that lacks lines of the file, or still has lines that were removed from it."""
        lines, sent = body_lines(now.content), set(body_lines(text))
        if _was_cut(text, earlier):
            last = max((n for n, line in enumerate(lines[: len(body_lines(text))], 1) if line in sent), default=0)
            if left_out := len(lines) - last:
                self.audit.notes.append(f"{now.path} came back cut short: it lacks {counted(left_out, 'line')}.")
            lines = lines[:last]
        lacking = tuple(line for line in lines if line not in sent and not _FILLED_IN.search(line))
        removed = (sent & set(body_lines(saved.content))) - set(body_lines(now.content))
        if lacking or removed:
            signs = [f"lacks {counted(len(lacking), 'line')} of the file"] if lacking else []
            signs += [f"has {counted(len(removed), 'line')} removed since the snapshot"] if removed else []
            detail = f"The model got back an older text, which {' and '.join(signs)}."
            self._report("stale-reattach", now.path, detail, fix, lacking)
        return bool(lacking or removed)

    def _given(self, saved: SavedFile, now: SavedFile) -> tuple[Instructions | None, Instructions | None]:
        """The file as the model had it before the compaction, and after."""
        if self.latest is None:
            return None, None
        # The project may have been moved or copied since the session.
        in_project = saved.path.startswith(self.snapshot.cwd or "\0")
        inside = os.path.relpath(saved.path, self.snapshot.cwd) if in_project else saved.path
        paths = {saved.path, now.path, os.path.realpath(now.path), os.path.join(self.session_folder, inside)}

        def is_it(given: Instructions) -> bool:
            if given.path and os.path.normpath(given.path) in paths:
                return True
            return given.kind == "skill" and given.name == saved.name and not os.path.exists(given.path)

        before, after = (filter(is_it, table.values()) for table in (self.latest.before, self.latest.after))
        return next(before, None), next(after, None)

    def _report(
        self, category: Category, path: str, detail: str, fix: str, lines: Sequence[str] = (), *, confirmed: bool = True
    ) -> None:
        shown = tuple(redact("\n".join(lines)).splitlines())
        self.audit.problems.append(SavedFileProblem(category, os.path.abspath(path), detail, fix, shown, confirmed))
