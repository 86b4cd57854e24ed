"""`probe --trace`: reading strace's log, explaining places, and the command on the toy harness."""

import shutil
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.catalogue.loading import load_catalogue
from outlast.probe.trace.known_places import explanations
from outlast.probe.trace.strace import read_accesses
from tests.support import PROJECT, posix_only, valid_document

JSON = ("--format", "json")
LOG = """\
7<node> openat(AT_FDCWD</work/app>, ".tool/rules", O_RDONLY|O_DIRECTORY <unfinished ...>
8<node> statx(AT_FDCWD</work/app>, "/work/TOOL.md", 0, STATX_ALL, {stx_size=1}) = 0
7<node> <... openat resumed>) = -1 ENOENT (No such file or directory)
8<node> access("../state.json", F_OK) = -1 ENOENT (No such file or directory)
8<node> rename("/work/state.tmp", "/work/state.json") = 0
9<git> access("/work/.gitattributes", R_OK) = -1 ENOENT (No such file or directory)
"""


@posix_only
def test_the_log_gives_missing_and_written_paths_across_threads():
    found = read_accesses(LOG.splitlines(), "/work/app")
    assert found.missing == {"/work/app/.tool/rules", "/work/state.json"}
    assert (found.folders, found.written) == ({"/work/app/.tool/rules"}, {"/work/state.tmp", "/work/state.json"})


@given(st.text(st.characters(exclude_characters="/\0.", exclude_categories=["Cs"]), min_size=1))
def test_any_name_is_read_back_as_strace_escapes_it(name):
    escaped = "".join(chr(byte) if chr(byte).isalnum() and byte < 128 else f"\\{byte:03o}" for byte in name.encode())
    assert read_accesses([f'1<a> stat("{escaped}", 0x1) = -1 ENOENT (No such file)'], "/w").missing == {f"/w/{name}"}


@pytest.mark.parametrize(
    ("place", "explained"),
    [
        (".claude", True),
        (".claude/rules/*", True),
        ("~/.claude/skills/*/SKILL.md", True),
        ("~/.claude/projects/*/memory/MEMORY.md", True),
        (".claude/rules/index.lock", False),
        ("~/CLAUDE.local.md", False),
        (".claude/novelties", False),
    ],
)
def test_a_place_is_explained_by_a_pattern_that_it_matches_or_leads_to(place, explained):
    assert bool(explanations(load_catalogue().release("claude-code"), [place])[place]) == explained


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_new_place_fails_the_probe_and_then_lint(outlast, toy, tmp_path):
    catalogue = tmp_path / "catalogue"
    shutil.copytree(PROJECT / "catalogue/claude-code", catalogue / "claude-code", ignore=lambda *_: ["cases"])
    shutil.copy(PROJECT / "catalogue/catalogue.toml", catalogue)
    ran = outlast("probe", "--trace", "--harness", "claude-code", "--bin", toy, "--record", "--out", catalogue, *JSON)
    places = {place["path"]: place["records"] for place in valid_document(ran.out)["places"]}
    assert (ran.code, places["ALWAYS.md"], places["/etc/toy/ALWAYS.md"]) == (1, [], [])
    assert "claude-code/agents-md" in places["AGENTS.md"]
    assert tomllib.loads((catalogue / "claude-code/cases/trace.toml").read_text())["places"] == list(places)
    assert "looks for ALWAYS.md, which no record explains" in outlast("catalogue", "lint", catalogue).out
