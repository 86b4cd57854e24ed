"""The supported Python interface. Everything else in the package may change between releases."""

from outlast.api.project import OutlastWarning, Project, open_project
from outlast.api.results.audit import AuditReport
from outlast.api.results.check import CheckReport
from outlast.api.results.predict import PredictReport
from outlast.api.results.why import WhyReport
from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue, Release
from outlast.predict.evaluate import predict
from outlast.predict.results import Prediction, Presence, Problem, Span, Verdict
from outlast.predict.scenario import Scenario
from outlast.project.snapshot import Snapshot, take_snapshot

__all__ = [
    "AuditReport",
    "Catalogue",
    "CheckReport",
    "OutlastError",
    "OutlastWarning",
    "PredictReport",
    "Prediction",
    "Presence",
    "Problem",
    "Project",
    "Release",
    "Scenario",
    "Snapshot",
    "Span",
    "Verdict",
    "WhyReport",
    "load_catalogue",
    "open_project",
    "predict",
    "take_snapshot",
]
