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
from outlast.findings.model import Rule
from outlast.findings.repository import RepositoryPredictions
from outlast.report.check.summary import assumptions, shown
from outlast.report.common.document import catalogue_json
from outlast.report.common.formats import View
from outlast.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "%SRCROOT%"
_MOST_RELATED = 20
# In a SARIF message, brackets make links and braces make placeholders.
_PLAIN = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(checked: Checked, view: View) -> str:
    repository, found = checked.repository, shown(checked, everything=view.everything)
    used = list(dict.fromkeys(item.finding.rule for item in found))
    seen: Counter[str] = Counter()
    run = {
        "tool": {"driver": {"name": "outlast", "version": __version__, "rules": [_rule(rule) for rule in used]}},
        "originalUriBaseIds": {_ROOT: {"uri": pathlib.Path(repository.snapshot.root).as_uri().rstrip("/") + "/"}},
        "results": [_result(repository, item, used.index(item.finding.rule), seen) for item in found],
        "properties": {
            "catalogue": catalogue_json(repository.catalogue),
            "assumptions": assumptions(repository, checked.ignored),
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.id,
        "name": rule.id.title().replace("-", ""),
        "shortDescription": {"text": rule.meaning.partition(". ")[0].removesuffix(".")},
        "fullDescription": {"text": rule.meaning},
        "help": {"text": f"{rule.meaning} {rule.remedy or 'Each alert says what to do for its harness.'}"},
        "defaultConfiguration": {"level": rule.severity},
    }


def _line(repository: RepositoryPredictions, file: str, number: int) -> str:
    """Empty where there is no such line, or it may not be quoted."""
    snapshot = repository.snapshot
    data = snapshot.content(file) if snapshot.kind(file) == "file" and repository.survey.may_quote(file) else b""
    return b"".join(data.split(b"\n", number)[number - 1 : number]).decode("utf-8-sig", "replace").rstrip("\r")


def _location(path: str, number: int, line: str = "") -> dict[str, object]:
    """SARIF counts columns in UTF-16 code units, from 1, and a region ends before its last column."""
    width = max(1, len(line.encode("utf-16-le")) // 2)
    region = {"startLine": number, "startColumn": 1, "endLine": number, "endColumn": width + 1}
    artifact = {"uri": quote(os.fsencode(path)), "uriBaseId": _ROOT}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _result(repository: RepositoryPredictions, item: JoinedFinding, rule: int, seen: Counter[str]) -> dict[str, object]:
    finding, number = item.finding, max(item.finding.line, 1)
    # Without the line, so that an alert stays the same alert when text above it changes.
    identity = hashlib.sha256(ascii((finding.rule.id, finding.path, finding.harness)).encode()).hexdigest()[:32]
    seen[identity] += 1
    related = enumerate(finding.related[:_MOST_RELATED], 1)
    return {
        "ruleId": finding.rule.id,
        "ruleIndex": rule,
        "level": finding.severity,
        "message": {"text": one_line(item.sentence).translate(_PLAIN)},
        "locations": [_location(finding.path, number, _line(repository, finding.file, number))],
        "relatedLocations": [{"id": position, **_location(path, 1)} for position, path in related],
        # GitHub follows an alert by the first of these alone.
        "partialFingerprints": {
            "primaryLocationLineHash": f"{identity[:16]}:{seen[identity]}",
            "outlast/v1": f"{identity}:{seen[identity]}",
        },
        "properties": {"evidence": finding.evidence, "disputed": finding.disputed, "records": finding.records},
    }
