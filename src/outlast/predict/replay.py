"""Runs a case through the evaluator, in memory, for comparison with what the real harness did."""

from outlast.catalogue.cases import Canary, Case, Layout, expand, marks
from outlast.catalogue.model import Catalogue
from outlast.predict.evaluate import predict
from outlast.predict.results import Prediction, presence_at
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.sources import InMemory

ROOT = "/case"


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
    snapshot = Snapshot(InMemory(files, links, (start, home, repo)), top, has_git=case.git or bool(inner), home=home)
    read = tuple(paths.join(root, name) for name in case.read)
    scenario = Scenario(f"{case.harness}@{case.version}", start, read=read, skills=case.skills)
    return predict(catalogue, snapshot, scenario)


def replay(catalogue: Catalogue, case: Case, root: str = ROOT) -> dict[Canary, str]:
    """The predicted marks for each of the case's canaries."""
    layout, prediction = predict_case(catalogue, case, root)
    files = prediction.by_file()

    def predicted(canary: Canary) -> str:
        # A canary that a cut runs through is not found.
        spans = files.get(paths.join(root, canary.path), ())
        ends = (presence_at(spans, canary.offset + step) for step in (0, len(canary.token) - 1))
        return marks(map(all, zip(*ends, strict=True)))

    return {canary: predicted(canary) for canary in layout.canaries}
