"""A project opened as the commands open it."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack, cast

from outlast.api.results.audit import AuditReport
from outlast.api.results.check import CheckReport
from outlast.api.results.predict import PredictReport
from outlast.api.results.why import WhyReport
from outlast.audit.items import KINDS
from outlast.base.errors import OutlastError
from outlast.base.files import StrPath
from outlast.carry.audited_session import audited_session
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.choice import Choice, choose_for_project
from outlast.findings.explanation import explain
from outlast.findings.gate import run_check
from outlast.findings.opening import open_repository
from outlast.findings.session import SessionOptions, forecast
from outlast.probe.installed_release import with_installed_release
from outlast.project.paths import portable
from outlast.project.snapshot import take_snapshot
from outlast.report import why
from outlast.report.audit import formats as audit_formats
from outlast.report.check import formats as check_formats
from outlast.report.common.formats import Formats, Result, View
from outlast.report.predict import formats as predict_formats
from outlast.transcripts.choosing import choose_transcript


class OutlastWarning(UserWarning):
    """What a command would print on stderr after `warning:`."""


class Session(TypedDict, total=False):
    """The session that `predict` and `why` are about. The keys are their flags."""

    harnesses: Sequence[str]
    read: Sequence[str]
    skills: Sequence[str]
    trusted: bool
    assume: Mapping[str, str]
    subagent: str


class Project:
    """A folder where an agent starts, with its repository's lock, own records and `outlast.toml`.

    Each method reads the files afresh, and returns what its command prints with `--format json`.
    """

    def __init__(self, folder: StrPath, catalogue: StrPath | None, *, home: bool) -> None:
        self.folder, self._home = portable(folder), home
        self.root = take_snapshot(folder).root
        self._choice: Choice = choose_for_project(None if catalogue is None else str(catalogue), self.root, _warn)

    @property
    def catalogue(self) -> Catalogue:
        """The pinned one, if there is a lock, with the project's own records."""
        return self._choice.catalogue

    def predict(self, **session: Unpack[Session]) -> PredictReport:
        snapshot = take_snapshot(self.folder, home=self._home)
        result = forecast(self._choice, snapshot, self._options(session))
        return cast(PredictReport, _document(predict_formats.FORMATS, result))

    def why(self, passage: str, **session: Unpack[Session]) -> WhyReport:
        """`passage` is some words of an instruction, or `FILE[:LINE]`."""
        snapshot = take_snapshot(self.folder, home=self._home)
        result = explain(self._choice, snapshot, self._options(session), self._from_folder(passage))
        return cast(WhyReport, _document(why.FORMATS, result))

    def check(
        self, *, harnesses: Sequence[str] = (), since: str | None = None, assume: Mapping[str, str] | None = None
    ) -> CheckReport:
        """The command fails if `counts["error"]` is not 0."""
        names, assumed = self._harnesses(harnesses), tuple((assume or {}).items())
        result = run_check(self._choice, open_repository(self.folder), harnesses=names, since=since, assumed=assumed)
        return cast(CheckReport, _document(check_formats.FORMATS, result))

    def audit(
        self, transcript: StrPath | None = None, *, session: str | None = None, kinds: Sequence[str] = ()
    ) -> AuditReport:
        """As `audit-compact`: of a transcript, the session whose id starts so, or else the project's newest."""
        if unknown := [kind for kind in _listed(kinds) if kind not in (*KINDS, "instructions")]:
            raise OutlastError(f"There is no kind '{unknown[0]}'. The kinds: {', '.join(KINDS)}, instructions.")
        result = audited_session(choose_transcript(transcript, session, self.folder, warn=_warn), _listed(kinds))
        return cast(AuditReport, _document(audit_formats.FORMATS, result))

    def _from_folder(self, written: str) -> str:
        """A `FILE[:LINE]` in the project's folder comes before one in the working folder."""
        full = os.path.join(self.folder, written)
        return full if os.path.isfile(full) or os.path.isfile(full.rpartition(":")[0]) else written

    def _harnesses(self, names: Sequence[str]) -> list[str] | None:
        return [with_installed_release(name, self.root) for name in _listed(names)] or None

    def _options(self, session: Session) -> SessionOptions:
        if unknown := sorted(session.keys() - Session.__optional_keys__):
            raise TypeError(f"unexpected keyword argument '{unknown[0]}'")
        return SessionOptions(
            start=self.folder,
            harnesses=self._harnesses(session.get("harnesses", ())),
            read=[self._from_folder(path) for path in _listed(session["read"])] if "read" in session else None,
            skills=_listed(session["skills"]) if "skills" in session else None,
            trusted=session.get("trusted"),
            assumed=tuple(session.get("assume", {}).items()),
            subagent=session.get("subagent"),
        )


def open_project(folder: StrPath = ".", *, catalogue: StrPath | None = None, home: bool = True) -> Project:
    """`catalogue` is a folder or a released version to use instead. `home=False` leaves out user-level files."""
    return Project(folder, catalogue, home=home)


def _listed(values: Sequence[str]) -> list[str]:
    """A lone string is one value, not a sequence of letters."""
    return [values] if isinstance(values, str) else list(values)


def _document(formats: Formats[Result], result: Result) -> Any:
    return json.loads(formats["json"](result, View()))


def _warn(message: str) -> None:
    warnings.warn(message, OutlastWarning, stacklevel=2)
