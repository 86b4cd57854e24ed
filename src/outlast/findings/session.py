"""`predict` from start to end, for the command and the Python interface."""

import os
from collections.abc import Iterable, Sequence

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.pinning.choice import Choice
from outlast.findings.check import check, errors_in
from outlast.findings.config import Config
from outlast.findings.config_file import read_config
from outlast.findings.model import Finding
from outlast.findings.opening import refuse_unknown_conditions
from outlast.findings.registry import worst_first
from outlast.findings.repository import CheckSettings, Conditions, RepositoryPredictions
from outlast.predict.scenario import Scenario
from outlast.predict.survey import Survey, survey
from outlast.project import paths
from outlast.project.snapshot import Snapshot


@attrs.frozen(kw_only=True)
class SessionOptions:
    """The session that is asked about, as in `Scenario`. `start` is absolute, and `read` has paths as typed."""

    start: str
    harnesses: Sequence[str] | None = None
    read: Sequence[str] | None = None
    skills: Sequence[str] | None = None
    trusted: bool | None = None
    assumed: Conditions = ()
    subagent: str | None = None


@attrs.frozen
class Forecast:
    """The result of `predict`: one session's predictions and findings, with `check`'s errors from any start folder."""

    survey: Survey
    findings: tuple[Finding, ...]


def forecast(choice: Choice, snapshot: Snapshot, options: SessionOptions) -> Forecast:
    config = lenient_config(choice, snapshot)
    return with_findings(session_survey(choice, snapshot, config, options), config, options.assumed)


def with_findings(session: Survey, config: Config, assumed: Conditions = ()) -> Forecast:
    """For the harnesses in use, or for all where the project configures none."""
    in_use = tuple(each for each in session.predictions if each.release.id in session.in_use)
    own = attrs.evolve(session, predictions=in_use or session.predictions)
    harnesses = tuple(prediction.scenario.harness for prediction in own.predictions)
    settings = CheckSettings(session.catalogue, config, harnesses, assumed)
    repository = RepositoryPredictions(settings, session.snapshot, session=own)
    found = check(repository).findings
    if in_use and not own.predictions[0].scenario.subagent:
        found = _with_errors(found, errors_in(repository.from_every_start()))
    return Forecast(session, found)


def _with_errors(found: Sequence[Finding], errors: Sequence[Finding]) -> tuple[Finding, ...]:
    """An error replaces the lesser findings about the text of its file."""
    told = {(each.harness, each.file, each.rule) for each in found if each.severity == "error"}
    new = [each for each in errors if (each.harness, each.file, each.rule) not in told]
    files = {(each.harness, each.file) for each in new if each.ranges}
    kept = (f for f in found if f.severity == "error" or not f.ranges or (f.harness, f.file) not in files)
    return tuple(worst_first([*kept, *new]))


def lenient_config(choice: Choice, snapshot: Snapshot) -> Config:
    """A fault in the team's settings stops `check`, but should not stop a question."""
    try:
        return read_config(choice.catalogue, snapshot)
    except OutlastError as error:
        choice.warn(f"going on without outlast.toml. {error}")
        return Config()


def find_file(snapshot: Snapshot, start: str, written: str) -> str | None:
    """A path as typed: relative to the working folder, else to the start folder or the root."""
    spelt = os.path.expanduser(written).replace(os.sep, "/")
    candidates = (paths.join(folder, spelt) for folder in (paths.portable("."), start, snapshot.root))
    return next((path for path in candidates if snapshot.file_at(path)), None)


def session_survey(
    choice: Choice, snapshot: Snapshot, config: Config, options: SessionOptions, also: Iterable[str] = ()
) -> Survey:
    read = {written: find_file(snapshot, options.start, written) for written in options.read or ()}
    if missing := [written for written, path in read.items() if path is None]:
        raise OutlastError("\n".join(f"{written}: no such file to read" for written in missing))
    teams = {name.partition("@")[0]: name for name in config.harnesses}
    usual = {name: name for name in choice.catalogue.harness_ids} | teams
    catalogue, harnesses = choice.select(options.harnesses or list(usual.values()))
    refuse_unknown_conditions(catalogue, harnesses, options.assumed)
    scenarios = [
        Scenario(
            harness,
            options.start,
            read=None if options.read is None else tuple(filter(None, read.values())),
            skills=None if options.skills is None else tuple(options.skills),
            trusted=options.trusted,
            conditions=config.conditions_for(harness) + options.assumed,
            subagent=options.subagent,
        )
        for harness in harnesses
    ]
    return survey(catalogue, snapshot, scenarios, chosen=bool(options.harnesses) or teams.keys(), also=also)
