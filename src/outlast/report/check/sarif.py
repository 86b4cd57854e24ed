"""`check` as SARIF 2.1.0, for code scanning."""

import hashlib
import json
import os
import pathlib
from collections import Counter
from urllib.parse import quote

from outlast.base.wording import one_line
from outlast.findings.check import Checked
from outlast.findings.joined import JoinedFinding
from outlast.report.check.summary import assumptions, shown
from outlast.report.common.document import catalogue_json
from outlast.report.common.formats import View
from outlast.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "%SRCROOT%"
# In a SARIF message, brackets make links and braces make placeholders.
_PLAIN = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(checked: Checked, view: View) -> str:
    repository, found = checked.repository, shown(checked, everything=view.everything)
    used = list(dict.fromkeys(item.finding.rule for item in found))
    rules = [
        {"id": rule.id, "shortDescription": {"text": rule.meaning}, "defaultConfiguration": {"level": rule.severity}}
        for rule in used
    ]
    seen: Counter[str] = Counter()
    run = {
        "tool": {"driver": {"name": "outlast", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {_ROOT: {"uri": pathlib.Path(repository.snapshot.root).as_uri().rstrip("/") + "/"}},
        "results": [_result(item, used.index(item.finding.rule), seen) for item in found],
        "properties": {
            "catalogue": catalogue_json(repository.catalogue),
            "assumptions": assumptions(repository, checked.ignored),
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _location(path: str, line: int) -> dict[str, object]:
    artifact = {"uri": quote(os.fsencode(path)), "uriBaseId": _ROOT}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": max(line, 1)}}}


def _result(item: JoinedFinding, rule: int, seen: Counter[str]) -> dict[str, object]:
    finding = item.finding
    # Without the line, so that an alert stays the same alert when text above it changes.
    identity = hashlib.sha256(ascii((finding.rule.id, finding.path, finding.harness)).encode()).hexdigest()[:32]
    seen[identity] += 1
    return {
        "ruleId": finding.rule.id,
        "ruleIndex": rule,
        "level": finding.severity,
        "message": {"text": one_line(item.sentence).translate(_PLAIN)},
        "locations": [_location(finding.path, finding.line)],
        "relatedLocations": [_location(path, 1) for path in finding.related],
        "partialFingerprints": {"outlast/v1": f"{identity}:{seen[identity]}"},
        "properties": {"evidence": finding.evidence, "disputed": finding.disputed, "records": finding.records},
    }
