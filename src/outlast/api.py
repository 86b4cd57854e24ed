"""The supported Python interface. Everything else in the package may change between releases."""

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue, Release
from outlast.predict.evaluate import predict
from outlast.predict.results import Prediction, Presence, Problem, Span, Verdict
from outlast.predict.scenario import Scenario
from outlast.project.snapshot import Snapshot, take_snapshot

__all__ = [
    "Catalogue",
    "OutlastError",
    "Prediction",
    "Presence",
    "Problem",
    "Release",
    "Scenario",
    "Snapshot",
    "Span",
    "Verdict",
    "load_catalogue",
    "predict",
    "take_snapshot",
]
