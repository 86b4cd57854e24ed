"""`why` finds misplaced text by its words, and gives the one thing that keeps it from the model."""

import pytest

from outlast.base.errors import OutlastError
from outlast.catalogue.pinning.choice import choose_for_project
from outlast.findings.explanation import explain
from outlast.findings.session import SessionOptions
from outlast.report.common.formats import View
from outlast.report.common.terminal import Terminal
from outlast.report.why.text import render
from tests.predict.mistakes import MISTAKES, RULE
from tests.predict.support import located, snapshot_of

CHOICE = choose_for_project(None, None, print)


def answer(harness, files, setting="."):
    start, environ = (".", setting) if isinstance(setting, dict) else (setting, {})
    options = SessionOptions(start=located(start), harnesses=[harness])
    try:
        explanation = explain(CHOICE, snapshot_of(files, environ=environ), options, RULE)
    except OutlastError as error:  # A private file is not searched, but is named with its reason.
        return str(error)
    return " ".join(render(explanation, View(Terminal(), everything=False)).split())


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: f"{mistake[0]}: {mistake[2]}")
def test_the_true_cause_is_given(mistake):
    harness, files, cause, *setting = mistake
    assert cause in answer(harness, files, *setting)


def test_an_empty_file_is_said_to_be_empty():
    options = SessionOptions(start=located("."), harnesses=["claude-code"])
    explanation = explain(CHOICE, snapshot_of({"CLAUDE.md": ""}), options, located("CLAUDE.md"))
    assert "it is empty" in render(explanation, View(Terminal(), everything=False))
