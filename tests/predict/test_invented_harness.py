"""A ninth harness needs records and nothing else."""

import datetime
import json
import re
import shutil

import pytest
import tomli_w

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.source import BUNDLED
from tests.predict.support import predicted, verdicts
from tests.support import PROJECT, write_files

SEEN = {"tag": "documented", "observed": "It does.", "source": "manual", "date": datetime.date(2026, 1, 1)}


def era(since, behaviour, *more_evidence):
    table = {"since": since, "evidence": [SEEN | {"version": since}, *more_evidence]}
    return table | ({"behaviour": behaviour} if behaviour else {})


def fate(outcome):
    return {"subject": "instructions", "outcome": outcome, "detail": "So it goes."}


DOUBT = SEEN | {"tag": "community-reported", "version": "3.0", "agrees": False, "outcome": "lost"}
FINDS = {
    "folders": ["chain", "below"],
    "patterns": ["OTTER.txt"],
    "fate": "otter/kept",
    "triggered_fate": "otter/nested",
}
BUDGET = {
    "members": ["otter/kept"],
    "stage": "load",
    "per": "total",
    "unit": "lines",
    "limit": 2,
    "overflow": "cut-end",
}
RECORDS = {
    "harness": ("harness", [era("1.0", {"name": "Otter", "label": "otter", "release": "2.0"})]),
    "notes": ("discovery", [era("0.5", None), era("1.0", FINDS)]),
    "kept": ("fate", [era("1.0", fate("kept"))]),
    "nested": ("fate", [era("1.0", fate("lost")), era("2.0", fate("returns")), era("3.0", fate("kept"), DOUBT)]),
    "budget": ("budget", [era("1.0", BUDGET)]),
}
FILES = {"OTTER.txt": "one\ntwo\nthree\n", "db/OTTER.txt": "nested\n"}


def with_otter(parent, **other_records):
    folder = shutil.copytree(BUNDLED, parent / "catalogue")
    tables = {
        name: {"id": f"otter/{name}", "kind": kind, "title": name, "eras": eras}
        for name, (kind, eras) in (RECORDS | other_records).items()
    }
    return write_files(folder, {f"otter/{name}.toml": tomli_w.dumps(table) for name, table in tables.items()})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return with_otter(tmp_path_factory.mktemp("invented"))


@pytest.fixture(scope="module")
def catalogue(folder):
    return load_catalogue(folder)


def test_it_is_predicted_from_the_command_line(folder, outlast, tmp_path):
    project = write_files(tmp_path / "project", FILES)
    ran = outlast("predict", project, "--catalogue", folder, "--harness", "otter", "--format", "json")
    spans = json.loads(ran.out)["harnesses"][0]["spans"]
    assert [(span["path"], span["lines"], span["verdict"], span["evidence"]) for span in spans] == [
        ("OTTER.txt", [1, 2], "survives", "documented"),
        ("OTTER.txt", [3, 3], "cut", "documented"),
        ("db/OTTER.txt", [1, 1], "returns", "documented"),
    ]


@pytest.mark.parametrize(
    ("version", "verdict"), [("0.1", "ignored"), ("1.9", "lost"), ("2.0-rc.1", "lost"), ("2.0", "returns")]
)
def test_each_release_answers_from_its_era(catalogue, version, verdict):
    assert verdicts(predicted(f"otter@{version}", FILES, catalogue=catalogue), "db/OTTER.txt") == [verdict]


@pytest.mark.parametrize(("order", "kept", "cut"), [("loaded", "", "db/"), ("last-loaded", "db/", "")])
def test_a_limit_in_files_keeps_whole_files_from_either_end(tmp_path, order, kept, cut):
    one_file = BUDGET | {"unit": "files", "limit": 1, "overflow": "skip", "order": order}
    catalogue = load_catalogue(with_otter(tmp_path, budget=("budget", [era("1.0", one_file)])))
    prediction = predicted("otter", FILES, "db", catalogue=catalogue)
    assert [verdicts(prediction, f"{folder}OTTER.txt") for folder in (kept, cut)] == [["survives"], ["cut"]]


def test_a_variant_can_give_some_files_another_format(tmp_path):
    nested = {"when": {"found": "on-read"}, "changes": {"format": "otter/strict"}}
    notes = ("discovery", [era("1.0", FINDS | {"format": "otter/lax"}) | {"variants": [nested]}])
    lax = ("format", [era("1.0", {"front_matter": "yaml"})])
    strict = ("format", [era("1.0", {"front_matter": "yaml", "invalid": "file-dropped"})])
    no_budget = ("budget", [era("1.0", None)])
    catalogue = load_catalogue(with_otter(tmp_path, notes=notes, lax=lax, strict=strict, budget=no_budget))
    prediction = predicted("otter", dict.fromkeys(FILES, "---\na: [\n---\nRule.\n"), catalogue=catalogue)
    assert [verdicts(prediction, path) for path in FILES] == [["survives"], ["ignored"]]


def test_disputed_evidence_predicts_the_worse(catalogue):
    (span,) = (s for s in predicted("otter@3.0", FILES, catalogue=catalogue).spans if s.path == "db/OTTER.txt")
    assert (span.verdict, span.disputed) == ("lost", True)


def test_the_evaluator_names_no_harness_and_no_instruction_file():
    names = re.compile(r"claude|codex|gemini|aider|opencode|copilot|cursor|\bcline|qwen|agents\.md|skill\.md", re.I)
    sources = [file for package in ("predict", "project") for file in (PROJECT / "src/outlast" / package).rglob("*.py")]
    assert sources
    assert [file.name for file in sources if names.search(file.read_text())] == []


@pytest.mark.parametrize(
    ("version", "answer"),
    [("1.0", "Lost in Otter 1.0."), ("1.5", "Perhaps lost in Otter 1.5 (lost in 1.0, returns in 2.0).")],
)
def test_a_release_between_two_that_differ_gets_both_answers(folder, outlast, tmp_path, version, answer):
    project = write_files(tmp_path / "project", FILES)
    ran = outlast("why", "nested", project, "--catalogue", folder, "--harness", f"otter@{version}")
    assert ran.out.splitlines()[0] == answer


def test_predict_says_that_it_assumes_the_earlier_of_two_releases(folder, outlast, tmp_path):
    ran = outlast("predict", write_files(tmp_path / "project", FILES), "--catalogue", folder, "--harness", "otter@1.5")
    assert "not known whether that was before or after 1.5" in " ".join(ran.out.split())
