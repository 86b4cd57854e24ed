"""`check` as JSON: `schemas/check.schema.json`."""

from outlast.findings.check import Checked
from outlast.findings.model import SEVERITIES, Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.report.check.summary import assumptions
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.formats import View
from outlast.report.predict.json import finding_json, gap_json


def located_json(finding: Finding) -> dict[str, object]:
    places = {"harness": finding.harness or None, "starts": finding.starts or ["."], "related": finding.related}
    return finding_json(finding) | places | {"ranges": finding.ranges}


def subject_json(repository: RepositoryPredictions) -> dict[str, object]:
    return {
        "root": repository.snapshot.root,
        "catalogue": catalogue_json(repository.catalogue),
        "harnesses": [{"id": release.id, "version": release.version} for release in repository.releases],
    }


def check_json(checked: Checked) -> dict[str, object]:
    repository, display = checked.repository, checked.repository.snapshot.display
    gaps = {(prediction.release.id, gap) for prediction in repository.predictions for gap in prediction.gaps}
    since = {"ref": checked.since, "commit": checked.commit, "not_worse": checked.known}
    return {
        **subject_json(repository),
        "since": None if checked.since is None else since,
        "assumptions": assumptions(repository, checked.ignored),
        "starts": sorted(map(display, repository.ownership.starts)),
        "left_out": sorted(map(display, repository.ownership.left_out)),
        "counts": {severity: checked.count(severity) for severity in SEVERITIES},
        "ignored": checked.ignored,
        "not_judged": [{"harness": harness, **gap_json(repository.survey, gap)} for harness, gap in sorted(gaps)],
        "findings": [located_json(finding) for finding in checked.findings],
    }


def render(checked: Checked, _: View) -> str:
    return json_document("check", check_json(checked))
