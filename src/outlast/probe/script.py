"""The one script that every case follows: start, touch, compact, touch again."""

import contextlib
from collections.abc import Iterator, Sequence

import attrs

from outlast.catalogue.cases import CHECKPOINTS, Case, Compaction, Layout, expand, marks
from outlast.probe.installation import Installation
from outlast.probe.model.server import Request
from outlast.probe.run import HarnessRun, open_session
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import Workspace, open_workspace


class ContextFullError(ProbeError):
    """The harness compacted by itself while the agent was still reading."""


@attrs.frozen
class Observation:
    """What one session showed: the marks for each canary's token. `root` is what `{{ROOT}}` stood for."""

    root: str
    seen: dict[str, str]
    setup: str
    ignores_case: bool


def run_case(case: Case, installation: Installation, arguments: Sequence[str] = ()) -> Observation:
    """Lays a case out, runs it through the real harness, and says where each canary was."""
    with open_workspace(case.cwd, installation.cache) as workspace:
        return run_layout(case, expand(case, str(workspace.root)), workspace, installation, arguments)


def run_layout(
    case: Case, layout: Layout, workspace: Workspace, installation: Installation, arguments: Sequence[str] = ()
) -> Observation:
    """As `run_case`, with `layout` in place of the case's files."""
    check_compaction(installation, case.compaction)
    with open_case(case, layout, workspace, installation, arguments) as run:
        requests = _play_subagent(run, case) if case.subagent else play(run, case.read, case.skills, case.compaction)
    texts = [request.text for request in requests]
    seen = {
        canary.token: marks(canary.token in text for text in texts).ljust(len(CHECKPOINTS), "?")
        for canary in layout.canaries
    }
    setup = f"{run.driver.mode}, API key, local endpoint, model {requests[0].model}"
    return Observation(str(workspace.root), seen, setup, workspace.ignores_case)


@contextlib.contextmanager
def open_case(
    case: Case,
    layout: Layout,
    workspace: Workspace,
    installation: Installation,
    arguments: Sequence[str] = (),
    wrapper: Sequence[str] = (),
) -> Iterator[HarnessRun]:
    """Lays the files out, and starts the harness as the case's user would."""
    root = str(workspace.root)
    workspace.lay_out(layout.files, case.symlinks)
    for name in set(case.not_executable).intersection(layout.files):
        workspace.path(name).chmod(0o644)
    arguments, variables = (*arguments, *case.command_line(root)), case.variables(root)
    with open_session(
        installation, workspace, git=case.git, arguments=arguments, environment=variables, wrapper=wrapper
    ) as run:
        run.expects_subagents = True
        if case.approve_hooks:
            run.driver.approve_hooks()
        yield run


def check_compaction(installation: Installation, compaction: Compaction) -> None:
    driver = installation.driver
    if not {"manual": True, "auto": driver.full_tokens, "resume": driver.resumes}[compaction]:
        raise ProbeError(f"probe cannot measure '{compaction}' compaction on {installation.harness}.")


def play(run: HarnessRun, read: Sequence[str], skills: Sequence[str], compaction: Compaction) -> list[Request]:
    """The request at each checkpoint."""
    start = run.say("Hello.")[0]
    touched = run.touch(read, skills)[-1]
    if run.driver.has_compacted(touched):
        raise ContextFullError(f"{run.installation.harness} compacted before it was asked to: the files are too large.")
    run.fill()
    compacted = _compact(run, compaction)
    if not run.driver.has_compacted(compacted):
        raise run.driver.process.failure("did not compact")
    retouched = run.touch(read, skills if run.driver.invokes_skills_again else ())[-1]
    return [start, touched, compacted, retouched]


def _play_subagent(run: HarnessRun, case: Case) -> list[Request]:
    """The subagent's first and last request."""
    run.say("Hello.")
    requests = run.delegate(case.subagent or "", case.read, case.skills)
    return [requests[0], requests[-1]]


def _compact(run: HarnessRun, compaction: Compaction) -> Request:
    if compaction == "auto":
        return run.compact_automatically()
    if compaction == "resume":
        run.resume()
    run.compact()
    if compaction == "resume":
        run.resume()
    return run.say("Carry on.")[0]
