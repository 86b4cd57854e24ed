"""`catalogue export`: the records, and tables worked out from them, as JSON or as a page made from that same JSON."""

import base64
import hashlib
import os
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import attrs

from outlast.base.files import read_text
from outlast.base.values import Table
from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.harness import Note
from outlast.catalogue.model import Catalogue, Release
from outlast.catalogue.pinning.diff import newest_studied, release_changes
from outlast.catalogue.versions import version_key
from outlast.contribute.sample_files import sample_verdicts
from outlast.predict.results import Span
from outlast.report.catalogue.show import variant_sentence, whole_record_json
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.formats import Formats, View
from outlast.report.common.html import render_page
from outlast.report.compact_matrix.model import Column, compaction_matrix, heading


class Export(NamedTuple):
    """The body of the JSON export. A record's file is at `edit_url`, then `/ID.toml`."""

    body: Table
    edit_url: str | None


def export(catalogue: Catalogue, edit_url: str | None) -> Export:
    catalogue = attrs.evolve(catalogue, reported=None)
    columns = dict(_columns(catalogue))
    matrix = compaction_matrix(catalogue, list(columns.values()))
    facts = dict(zip(columns, matrix.columns, strict=True))
    body = {
        "catalogue": catalogue_json(catalogue),
        "harnesses": [
            {
                "key": key,
                "id": each.id,
                "name": each.harness.name,
                "version": each.version,
                "opt_in": each.harness.opt_in,
            }
            for key, each in columns.items()
        ],
        "files": [
            sample._asdict() | {"harnesses": {harness: _file_cell(span) for harness, span in spans.items()}}
            for sample, spans in sample_verdicts(catalogue, list(columns)).items()
        ],
        "compaction": [
            {
                "subject": subject,
                "harnesses": {key: _outcome_cell(each, subject) for key, each in facts.items()},
            }
            for subject in matrix.subjects
        ],
        "notes": [
            {"harness": key, "topic": fact.topic, "text": fact.text, "record": fact.record.id}
            for key, column in facts.items()
            for fact in column.facts
            if fact.record.kind == Note.kind
        ],
        "limits": [limit for key, release in columns.items() for limit in _limits(key, release)],
        "changes": [change for harness in catalogue.harness_ids for change in _changes(catalogue, columns[harness])],
        "records": [whole_record_json(record, record.eras, None) for _, record in sorted(catalogue.records.items())],
    }
    return Export(body, edit_url)


def _columns(catalogue: Catalogue) -> Iterator[tuple[str, Release]]:
    """Each harness by its id, and as `ID@VERSION` too where a later major version has been studied."""
    for harness in catalogue.harness_ids:
        yield harness, (release := catalogue.release(harness))
        if (newest := newest_studied(release)).partition(".")[0] != release.version.partition(".")[0]:
            yield f"{harness}@{newest}", catalogue.release(f"{harness}@{newest}")


def _file_cell(span: Span) -> Table:
    return {
        "verdict": span.verdict,
        "at_start": span.present.start,
        "trigger": span.trigger,
        "reason": span.reason,
        "evidence": span.evidence,
        "records": span.records,
    }


def _outcome_cell(column: Column, subject: str) -> list[Table]:
    return [
        {"outcome": fact.outcome, "text": fact.text, "evidence": fact.era.grade(), "record": fact.record.id}
        for fact in column.about(subject)
    ]


def _limits(key: str, release: Release) -> Iterator[Table]:
    for record in release.all(Budget):
        keys = {name: getattr(record.behaviour, name) for name in ("limit", "unit", "stage", "overflow", "effect")}
        about = {"harness": key, "record": record.id, "title": record.record.title}
        yield about | keys | {"evidence": record.era.grade()}


def _changes(catalogue: Catalogue, release: Release) -> Iterator[Table]:
    """Newest first."""
    starts = sorted({era.since for record in release.records for era in record.eras}, key=version_key, reverse=True)
    for later, earlier in pairwise(catalogue.release(f"{release.id}@{start}") for start in starts):
        if changes := release_changes(earlier, later):
            yield {"harness": release.id, "version": later.version, "records": list(map(attrs.asdict, changes))}


def _json(exported: Export, _: View) -> str:
    return json_document("catalogue-export", exported.body)


def _html(exported: Export, _: View) -> str:
    script = read_text(os.path.join(os.path.dirname(__file__), "site", "site.js")).replace("\r\n", "\n")
    values: dict[str, Any] = {
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "by_id": {record["id"]: record for record in exported.body["records"]},
        "variant_sentence": variant_sentence,
        "heading": heading,
    }
    return render_page("catalogue/site/page.html", edit_url=exported.edit_url, **exported.body, **values)


FORMATS: Formats[Export] = {"json": _json, "html": _html}
