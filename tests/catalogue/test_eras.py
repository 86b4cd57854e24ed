"""Which era answers for a release, and how far its evidence reaches."""

import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.base.errors import OutlastError
from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.pinning.choice import QUIET_VARIABLE, age_warning
from outlast.catalogue.records import Era, Evidence, Record
from outlast.catalogue.versions import is_version, version_key
from tests.catalogue.support import OTTER, edit
from tests.support import valid_document

DAY = datetime.date(2026, 1, 15)
ASCENDING = [
    "0.9",
    "0.56.0-2",
    "0.56.0-nightly.9.gff",
    "0.56.0-nightly.10",
    "0.56.0-preview",
    "0.56.0",
    "0.177.3",
    "1",
    "2.1.99",
    "2.1.214",
]


def seen(tag="measured", version="1.0", **more):
    return Evidence(tag=tag, observed="So.", date=DAY, version=version, **more)


def test_releases_sort_as_in_semantic_versioning():
    assert all(version_key(earlier) < version_key(later) for earlier, later in pairwise(ASCENDING))
    assert version_key("1.2") == version_key("1.2.0") == version_key("1.2.0+build.7")


@given(st.sets(st.sampled_from(ASCENDING), min_size=1), st.sampled_from(ASCENDING))
def test_a_release_is_in_the_last_era_to_have_started_or_else_the_first(starts, version):
    eras = tuple(Era(since=since, evidence=(seen(),)) for since in ASCENDING if since in starts)
    started = [since for since in ASCENDING[: ASCENDING.index(version) + 1] if since in starts]
    era = Record(id="otter/a", kind="note", title="A", eras=eras).era_at(version)
    assert era.since == (started[-1] if started else eras[0].since)


@given(st.text("0123456789.-+av²٣\n", max_size=12))
def test_any_text_is_a_release_or_a_clear_error(text):
    catalogue = load_catalogue()
    if is_version(text.removeprefix("v")):
        assert catalogue.release(f"aider@{text}").harness.name == "Aider"
    else:
        with pytest.raises(OutlastError, match="is not a release of aider"):
            catalogue.release(f"aider@{text}")


@pytest.mark.parametrize(
    ("name", "outcome", "extrapolated"),
    [
        ("otter@0.1", "lost", True),
        ("otter@1.0", "lost", False),
        ("otter@2.0-rc.1", "lost", True),
        ("otter@v2", "returns", False),
        ("otter", "returns", False),
        ("otter@3", "returns", True),
    ],
)
def test_outside_its_evidence_the_nearest_era_answers_and_says_so(name, outcome, extrapolated):
    fate = load_catalogue(OTTER).release(name).get(Fate, "otter/nested-fate")
    assert (fate.behaviour.outcome, fate.extrapolated) == (outcome, extrapolated)


def test_an_era_without_a_behaviour_lacks_the_feature(catalogue):
    first = '[eras.behaviour]\nsubject = "on-demand-instructions"\noutcome = "lost"\ndetail = "So it goes."\n'
    edit(catalogue / "otter/nested-fate.toml", first, "")
    releases = map(load_catalogue(catalogue).release, ("otter@1.0", "otter@2.0"))
    assert [release.get(Fate, "otter/nested-fate") is None for release in releases] == [True, False]


def test_only_supporting_evidence_grades_an_era():
    against = seen(agrees=False)
    assert Era(since="1", evidence=(seen("community-reported"), seen("documented"), against)).grade() == "documented"
    assert Era(since="1", evidence=(against,)).grade() == "unknown"


def test_a_dispute_needs_the_same_release_and_condition():
    against = seen(agrees=False)
    elsewhere = (seen(version="1.1", agrees=False), seen(condition="after resume", agrees=False))
    assert Era(since="1", evidence=(seen(), against, *elsewhere)).disputes() == (against,)


def test_evidence_is_old_after_180_days():
    releases = [load_catalogue(OTTER).release("otter")]
    assert age_warning(releases, DAY + datetime.timedelta(180)) is None
    assert "otter dates from 2026-01" in age_warning(releases, DAY + datetime.timedelta(181))


@pytest.mark.parametrize("command", ["predict", "compact-matrix", "catalogue diff otter@1", "catalogue diff catalogue"])
def test_old_evidence_warns_once_on_stderr_unless_silenced(catalogue, outlast, monkeypatch, command):
    for file in catalogue.rglob("*.toml"):
        file.write_text(file.read_text().replace("2026-01-15", "2020-01-15"))
    arguments = (*command.split(), "--catalogue", catalogue, "--format", "json")
    assert outlast(*arguments).err == ""
    monkeypatch.delenv(QUIET_VARIABLE)
    ran = outlast(*arguments)
    assert (ran.code, ran.err.count("evidence for otter dates from 2020-01")) == (0, 1)
    assert "Upgrade outlast" in ran.err
    valid_document(ran.out)
