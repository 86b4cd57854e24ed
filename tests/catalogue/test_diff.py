"""`catalogue diff` names the records that differ, and the lines of this repository that they affect."""

import shutil

import pytest

from tests.catalogue.support import OTTER, contents, edit, fates, reported, with_limit
from tests.support import write_files


def with_seal(folder):
    """Adds a second harness, which reads Otter's files."""
    for file in shutil.copytree(folder / "otter", folder / "seal").rglob("*.toml"):
        file.write_text(file.read_text().replace("otter", "seal"))
    return folder


def diff(outlast, *arguments):
    document = reported(outlast, "catalogue", "diff", *arguments)
    records = {
        each["id"]: (each["change"], *((key["key"], key["old"], key["new"]) for key in each["keys"]))
        for each in document["records"]
    }
    return records, [
        (each["path"], each["lines"], each["old"], each["new"], each["text"]) for each in document["effects"]
    ]


def test_with_no_arguments_it_previews_pin_and_writes_nothing(pinned, ship, outlast, tmp_path):
    ship(with_limit(tmp_path / "newer", 2))
    before = contents(pinned)
    assert diff(outlast) == (
        {"otter/budget": ("changed", ("limit", 3, 2))},
        [("OTTER.md", [3, 3], "survives", "cut", "Use pnpm.")],
    )
    ran = outlast("catalogue", "diff")
    assert "limit: 3 -> 2 (since 1.0)" in ran.out
    assert "OTTER.md:3  survives -> cut" in ran.out
    assert (ran.code, outlast("catalogue", "diff", "--fail-on-change").code, contents(pinned)) == (0, 1, before)


def test_the_preview_is_of_the_teams_harnesses_from_every_start_folder(pinned, ship, outlast, tmp_path):
    newer = with_seal(with_limit(tmp_path / "newer", 3))
    edit(newer / "otter/budget.toml", 'per = "member"', 'per = "total"')
    ship(newer)
    write_files(pinned, {"outlast.toml": 'harnesses = ["otter"]\n', "OTTER.md": "One.\nTwo.\nThree.\n"})
    document = reported(outlast, "catalogue", "diff")
    assert document["new"]["releases"] == {"otter": "1.5"}
    assert ("db/OTTER.md", "survives", "cut", "db") in [
        (each["path"], each["old"], each["new"], each["start"]) for each in document["effects"]
    ]
    assert "seal" not in outlast("catalogue", "diff").out


@pytest.mark.parametrize("flags", [[], ["--latest"]])
def test_the_preview_is_what_pin_then_does(pinned, ship, outlast, tmp_path, flags):
    def by_line():
        return {(path, n): fate for (path, first, last), fate in fates(outlast).items() for n in range(first, last + 1)}

    ship(with_limit(tmp_path / "newer", 2))
    before, preview = by_line(), reported(outlast, "catalogue", "diff", *flags)
    assert reported(outlast, "catalogue", "pin", *flags)["harnesses"] == preview["new"]["releases"]
    moved = {place: (before[place], fate) for place, fate in by_line().items() if fate != before[place]}
    assert moved == {(each["path"], each["lines"][0]): (each["old"], each["new"]) for each in preview["effects"]}
    assert len(moved) == 1 + len(flags)


def test_a_change_that_misses_this_repository_does_not_fail(project, outlast, tmp_path):
    sides = (with_limit(tmp_path / "a", 50), with_limit(tmp_path / "b", 60))
    ran = outlast("catalogue", "diff", *sides, "--fail-on-change")
    assert (ran.code, "limit: 50 -> 60" in ran.out, "No verdict changes." in ran.out) == (0, True, True)


def test_two_releases_differ_by_their_eras_in_either_direction(pinned, outlast):
    rule = "Never edit an applied migration."
    forwards = diff(outlast, "otter@1.0", "otter@2.0")
    assert forwards == (
        {"otter/nested-fate": ("changed", ("outcome", "lost", "returns"))},
        [("db/OTTER.md", [1, 1], "lost", "returns", rule)],
    )
    assert diff(outlast, "otter@2.0", "otter@1.0")[1] == [("db/OTTER.md", [1, 1], "returns", "lost", rule)]
    assert diff(outlast, "otter@2.0") == forwards
    assert diff(outlast, "otter@2.0", "otter@2.0") == ({}, [])
    assert diff(outlast, "otter@1.0", "otter@2.0", "--dir", "db")[1] == []


def test_a_release_without_evidence_is_not_passed_off_as_unchanged(pinned, outlast):
    assert "otter@9 lies outside the evidence of 7 records" in outlast("catalogue", "diff", "otter@2", "otter@9").out


def test_added_removed_and_reworded_records_are_told_apart(pinned, catalogue, outlast):
    edit(catalogue / "otter/budget.toml", "title =", 'withdrawn = "A mistake."\ntitle =')
    edit(catalogue / "otter/imports.toml", "Invented", "Made up")
    edit(catalogue / "otter/notes.toml", "patterns =", "ignore_case = true\npatterns =")
    edit(catalogue / "otter/format.toml", "title =", "# A comment.\ntitle =")
    assert diff(outlast, catalogue) == (
        {
            "otter/budget": ("removed",),
            "otter/imports": ("evidence",),
            "otter/notes": ("changed", ("ignore_case", False, True)),
        },
        [("OTTER.md", [4, 4], "cut", "survives", "Never push to main.")],
    )
    assert diff(outlast, catalogue, "pinned")[0]["otter/budget"] == ("added",)


def test_a_harness_on_one_side_only_is_not_reported_as_unchanged(pinned, ship, catalogue, outlast):
    ship(with_seal(catalogue))
    text = outlast("catalogue", "diff").out
    assert "added    the harness seal, with 7 records" in text
    assert "Not compared, as only one side has it: seal." in text
    assert "OTTER.md:4  unknown -> cut" in text
    assert diff(outlast, "--harness", "otter") == ({}, [])


def test_a_repositorys_text_cannot_drive_the_terminal(pinned, outlast):
    (pinned / "db/OTTER.md").write_text("Never \x1b[2J edit a migration.\n")
    text = outlast("catalogue", "diff", "otter@2.0").out
    assert ("edit a migration" in text, "\x1b" in text) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "has no outlast.lock"),
        (["aider@1", "cline@1"], "compact-matrix --compare aider cline"),
        (["aider@1", OTTER], "give two of a kind"),
        (["aider@new"], "is not a release"),
        (["aidr@1"], "Did you mean 'aider'"),
        (["./nowhere"], "not a catalogue"),
        (["bundled", OTTER, "--harness", "oter"], "Unknown harness 'oter'"),
        (["aider@1", "--harness", "aider"], "--harness is for comparing two catalogues"),
    ],
)
def test_what_cannot_be_compared_is_explained(project, outlast, arguments, said):
    ran = outlast("catalogue", "diff", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err
