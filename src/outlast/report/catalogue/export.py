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
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.harness import Note
from outlast.catalogue.model import Catalogue, Release
from outlast.catalogue.pinning.diff import release_changes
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
    releases = [catalogue.release(harness) for harness in catalogue.harness_ids]
    matrix = compaction_matrix(catalogue, releases)
    body = {
        "catalogue": catalogue_json(catalogue),
        "harnesses": [
            {"id": each.id, "name": each.harness.name, "version": each.version, "opt_in": each.harness.opt_in}
            for each in releases
        ],
        "files": [
            sample._asdict() | {"harnesses": {harness: _file_cell(span) for harness, span in spans.items()}}
            for sample, spans in sample_verdicts(catalogue).items()
        ],
        "compaction": [
            {
                "subject": subject,
                "harnesses": {each.release.id: _outcome_cell(each, subject) for each in matrix.columns},
            }
            for subject in matrix.subjects
        ],
        "notes": [
            {"harness": column.release.id, "topic": fact.topic, "text": fact.text, "record": fact.record.id}
            for column in matrix.columns
            for fact in column.facts
            if fact.record.kind == Note.kind
        ],
        "limits": [limit for release in releases for limit in _limits(release)],
        "changes": [change for release in releases for change in _changes(catalogue, release)],
        "records": [whole_record_json(record, record.eras, None) for _, record in sorted(catalogue.records.items())],
    }
    return Export(body, edit_url)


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


def _limits(release: Release) -> Iterator[Table]:
    for record in release.all(Budget):
        keys = {name: getattr(record.behaviour, name) for name in ("limit", "unit", "stage", "overflow", "effect")}
        about = {"harness": release.id, "record": record.id, "title": record.record.title}
        yield about | keys | {"evidence": record.era.grade()}


def _changes(catalogue: Catalogue, release: Release) -> Iterator[Table]:
    """Newest first."""
    starts = sorted({era.since for record in release.records for era in record.eras}, key=version_key, reverse=True)
    for later, earlier in pairwise(catalogue.release(f"{release.id}@{start}") for start in starts):
        if changes := release_changes(earlier, later):
            yield {"harness": release.id, "version": later.version, "records": list(map(attrs.asdict, changes))}


def _key_meaning(kind: str, key: str) -> str:
    """The first sentence about a key in the record reference. A dotted key is explained by its table."""
    field = attrs.fields_dict(all_kinds()[kind]).get(key.partition(".")[0])
    return field.metadata["meaning"].split(". ")[0].rstrip(".") if field else key


def _json(exported: Export, _: View) -> str:
    return json_document("catalogue-export", exported.body)


def _html(exported: Export, _: View) -> str:
    script = read_text(os.path.join(os.path.dirname(__file__), "site", "site.js")).replace("\r\n", "\n")
    values: dict[str, Any] = {
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "key_meaning": _key_meaning,
        "kinds": {record["id"]: record["kind"] for record in exported.body["records"]},
        "variant_sentence": variant_sentence,
        "heading": heading,
    }
    return render_page("catalogue/site/page.html", edit_url=exported.edit_url, **exported.body, **values)


FORMATS: Formats[Export] = {"json": _json, "html": _html}
