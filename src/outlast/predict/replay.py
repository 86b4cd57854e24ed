"""Runs a case through the evaluator, in memory, for comparison with what the real harness did."""

from outlast.catalogue.cases import Canary, Case, Layout, expand, marks
from outlast.catalogue.model import Catalogue
from outlast.predict.context.site import SYSTEM_ROOT_VARIABLE
from outlast.predict.evaluate import predict_all
from outlast.predict.results import Prediction, presence_at
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.sources import InMemory

ROOT = "/case"


class _CaseFiles(InMemory):
    not_executable: frozenset[str] = frozenset()

    def is_executable(self, path: str) -> bool:
        return path not in self.not_executable and super().is_executable(path)


def predict_case(catalogue: Catalogue, case: Case, root: str = ROOT) -> tuple[Layout, Prediction]:
    """The case's files as if they lay under `root`, and the prediction for its release and session."""
    layout = expand(case, root)
    return layout, predict_layout(catalogue, case, layout, root)


def predict_layout(catalogue: Catalogue, case: Case, layout: Layout, root: str) -> Prediction:
    """For `layout` in place of the case's files. A `.git` file among them makes its folder a repository too."""
    start, home, repo = (paths.join(root, name) for name in (case.cwd, "home", "repo"))
    files = {paths.join(root, name): content for name, content in layout.files.items()}
    links = {paths.join(root, name): target for name, target in case.symlinks.items()}
    inner = [folder for folder in paths.ancestors(start) if paths.child(folder, ".git") in files]
    top = inner[-1] if inner else repo if case.git else start
    source = _CaseFiles(files, links, (start, home, repo))
    source.not_executable = frozenset(paths.join(root, name) for name in case.not_executable)
    environ = case.variables(root) | {SYSTEM_ROOT_VARIABLE: paths.join(root, "system")}
    has_git = case.git or bool(inner)
    snapshot = Snapshot(source, top, has_git=has_git, home=home, environ=environ, ignores_case=case.ignores_case)
    scenario = Scenario(
        f"{case.harness}@{case.version}",
        start,
        read=tuple(paths.join(root, name) for name in case.read),
        skills=case.skills,
        conditions=(
            ("mode", "print"),
            ("compaction", "auto" if case.compaction == "auto" else "manual"),
            ("hooks-approved", "yes" if case.approve_hooks else "no"),
        ),
        arguments=case.command_line(root),
        subagent=case.subagent,
    )
    marked = {paths.join(root, canary.path) for canary in layout.canaries}
    return predict_all(catalogue, snapshot, [scenario], also=sorted(marked))[0]


def replay(catalogue: Catalogue, case: Case, root: str = ROOT) -> dict[Canary, str]:
    """The predicted marks for each of the case's canaries."""
    layout, prediction = predict_case(catalogue, case, root)
    files = prediction.by_file()

    def predicted(canary: Canary) -> str:
        # A canary that a cut runs through is not found.
        spans = files.get(paths.join(root, canary.path), ())
        if any(span.is_unjudged and span.bytes[0] <= canary.offset < span.bytes[1] for span in spans):
            return "????"
        ends = (presence_at(spans, canary.offset + step) for step in (0, len(canary.token) - 1))
        return marks(map(all, zip(*ends, strict=True)))

    return {canary: predicted(canary) for canary in layout.canaries}
