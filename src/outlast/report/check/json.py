"""`check` as JSON: `schemas/check.schema.json`."""

from outlast.findings.check import Checked
from outlast.findings.model import SEVERITIES, Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.report.check.items import assumptions
from outlast.report.common.document import json_document
from outlast.report.predict.json import catalogue_json, finding_json


def located_json(finding: Finding) -> dict[str, object]:
    places = {"harness": finding.harness or None, "starts": finding.starts or ["."], "related": finding.related}
    return finding_json(finding) | places | {"ranges": finding.ranges}


def subject_json(outlook: RepositoryPredictions) -> dict[str, object]:
    return {
        "root": outlook.snapshot.root,
        "catalogue": catalogue_json(outlook.team.catalogue),
        "harnesses": [{"id": release.id, "version": release.version} for release in outlook.team.releases],
    }


def render(checked: Checked) -> str:
    outlook, display = checked.outlook, checked.outlook.snapshot.display
    since = {"ref": checked.since, "commit": checked.commit, "not_worse": checked.known}
    return json_document(
        "check",
        {
            **subject_json(outlook),
            "since": None if checked.since is None else since,
            "assumptions": assumptions(outlook, checked.ignored),
            "starts": sorted(map(display, outlook.territory.starts)),
            "left_out": sorted(map(display, outlook.territory.left_out)),
            "counts": {severity: checked.count(severity) for severity in SEVERITIES},
            "ignored": checked.ignored,
            "findings": [located_json(finding) for finding in checked.findings],
        },
    )
