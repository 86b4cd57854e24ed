"""The one script that every case follows: start, touch, compact, touch again."""

from collections.abc import Sequence

import attrs

from outlast.catalogue.cases import Case, Compaction, Layout, expand, marks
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


def run_case(case: Case, installation: Installation, arguments: Sequence[str] = ()) -> Observation:
    """Lays a case out, runs it through the real harness, and says where each canary was."""
    with open_workspace(case.cwd, installation.cache) as workspace:
        return run_layout(case, expand(case, str(workspace.root)), workspace, installation, arguments)


def run_layout(
    case: Case, layout: Layout, workspace: Workspace, installation: Installation, arguments: Sequence[str] = ()
) -> Observation:
    """As `run_case`, with `layout` in place of the case's files."""
    check_compaction(installation, case.compaction)
    workspace.lay_out(layout.files, case.symlinks)
    with open_session(installation, workspace, git=case.git, arguments=arguments) as run:
        texts = [request.text for request in play(run, case.read, case.skills, case.compaction)]
    seen = {canary.token: marks(canary.token in text for text in texts) for canary in layout.canaries}
    return Observation(str(workspace.root), seen)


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


def _compact(run: HarnessRun, compaction: Compaction) -> Request:
    if compaction == "auto":
        return run.compact_automatically()
    if compaction == "resume":
        run.resume()
    run.compact()
    if compaction == "resume":
        run.resume()
    return run.say("Carry on.")[0]
