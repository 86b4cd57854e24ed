"""Predictions for projects held in memory."""

from outlast.catalogue.loading import load_catalogue
from outlast.predict.evaluate import predict
from outlast.predict.results import best_routes
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.sources import InMemory

ROOT = "/top/repo"
HOME = "/top/home"


def located(name):
    return paths.join(HOME, name[2:]) if name.startswith("~/") else paths.join(ROOT, name)


def snapshot_of(files, links=None, environ=None, home=HOME):
    contents = {located(name): text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    source = InMemory(contents, {located(name): target for name, target in (links or {}).items()}, (ROOT, HOME))
    return Snapshot(source, ROOT, has_git=True, home=home, environ=environ)


def predicted(harness, files, start=".", *, links=None, environ=None, catalogue=None, **scenario):
    snapshot = snapshot_of(files, links, environ)
    return predict(catalogue or load_catalogue(), snapshot, Scenario(harness, start, **scenario))


def verdicts(prediction, path):
    """A file's verdicts in order, leaving out front matter and comments."""
    spans = [span for span in prediction.spans if span.path == path]
    return list(dict.fromkeys(span.verdict for _, span in best_routes(spans) if not span.is_markup))


def causes(prediction, path):
    """Why a file's text is absent, with None for what is sent."""
    return {span.cause for span in prediction.spans if span.path == path and not span.is_markup}


def problems(prediction):
    return [(problem.code, paths.relative(problem.file, ROOT), problem.line) for problem in prediction.problems]
