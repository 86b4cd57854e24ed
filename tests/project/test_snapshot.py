import os
import subprocess
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.formats.globs import compile_globs, selects
from outlast.project import paths
from outlast.project.find import files_in_scope, find_files, is_ignored
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.project.sources import Disk, InMemory
from tests.support import posix_only, write_files


def test_the_root_is_the_nearest_folder_with_git_even_as_a_file(tmp_path):
    write_files(tmp_path, {"repo/.git/HEAD": "", "repo/sub/.git": "gitdir: ../.git/modules/sub", "repo/sub/a/b": ""})
    assert take_snapshot(tmp_path / "repo/sub/a").root == (tmp_path / "repo/sub").as_posix()


def test_without_git_the_root_is_the_start_folder(tmp_path):
    snapshot = take_snapshot(tmp_path)
    assert (snapshot.root, snapshot.has_git) == (tmp_path.as_posix(), False)


def test_a_file_is_read_once_so_its_answer_never_changes(tmp_path):
    file = (write_files(tmp_path, {"a.md": "first"}) / "a.md").as_posix()
    snapshot = take_snapshot(tmp_path)
    assert snapshot.read(file) == b"first"
    write_files(tmp_path, {"a.md": "second"})
    assert snapshot.read(file) == b"first"


def test_memory_lies_over_the_disk(tmp_path):
    root = write_files(tmp_path, {"kept.md": "a", "removed.md": "b"}).as_posix()
    source = InMemory({f"{root}/removed.md": None, f"{root}/new/added.md": b"c"}, base=Disk())
    snapshot = Snapshot(source, root, has_git=False, home=None)
    assert [snapshot.read(path) for path in find_files(snapshot, root, "**/*.md")] == [b"a", b"c"]


@posix_only
@given(
    st.dictionaries(
        st.sampled_from(["l", "m", "d/n"]), st.sampled_from(["l", "m", "d", "d/n", "f", "../f", "d/f", ".", "x"])
    )
)
def test_symlinks_resolve_as_the_system_resolves_them(tmp_path_factory, links):
    top = write_files(tmp_path_factory.mktemp("links") / "top", {"f": "", "d/f": ""})
    for name, target in links.items():
        (top / name).symlink_to(target)
    snapshot = take_snapshot(top)
    for path in (f"{top}/{name}" for name in ("l", "l/f", "m/n", "d/n", "m")):
        assert snapshot.resolve(path) == (os.path.realpath(path) if os.path.exists(path) else None)


NAMES = st.sampled_from(["a", "B", "src", "x.ts"])


@given(
    st.lists(st.lists(NAMES, min_size=1, max_size=3), max_size=5),
    st.lists(NAMES | st.sampled_from(["**", "*", "*.ts", "b"]), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["gitignore", "rooted", "rooted-or-name"]),
)
def test_the_search_for_a_file_in_scope_misses_none(folders, pattern, dialect):
    files = ["/".join([*names, "file.ts"]) for names in folders]
    snapshot = Snapshot(
        InMemory({f"/src/{file}": b"" for file in files}, folders=("/src",)), "/src", has_git=True, home=None
    )
    globs = compile_globs([pattern], dialect)
    assert any(files_in_scope(snapshot, "/src", globs, dialect)) == any(selects(globs, f, dialect) for f in files)


def test_a_scoped_rule_opens_only_the_folders_that_it_names():
    files = {f"/r/packages/p{n}/src/main.ts": b"" for n in range(50)}
    snapshot = Snapshot(InMemory(files), "/r", has_git=True, home=None)
    snapshot.folders_named("p7")
    searched, listing = [], snapshot.listing
    snapshot.listing = lambda folder: searched.append(folder) or listing(folder)
    found = files_in_scope(snapshot, "/r", compile_globs(["packages/p7/**/*.ts"], "gitignore"), "gitignore")
    assert list(found) == ["/r/packages/p7/src/main.ts"]
    assert set(searched) == {"/r/packages/p7", "/r/packages/p7/src"}


def test_ignored_files_are_those_that_git_ignores(tmp_path):
    files = ["a.md", "keep.md", "out/keep.md", "src/a.md", "src/out", "src/deep/b.txt", "src/b.txt", "b.txt"]
    ignores = {".gitignore": "*.md\n!keep.md\nout/\n", "src/.gitignore": "!a.md\n/b.txt\n"}
    root = write_files(tmp_path / "repo", dict.fromkeys(files, "") | ignores)
    subprocess.run(["git", "init", "-q", root], check=True)
    by_git = subprocess.check_output(["git", "check-ignore", *files], cwd=root, text=True).split()
    snapshot, top = take_snapshot(root), root.as_posix()
    assert [file for file in files if is_ignored(snapshot, f"{top}/{file}", [".gitignore"], top)] == by_git


@pytest.mark.skipif(os.name != "nt", reason="only Windows has drives, shares and backslashes")
def test_windows_paths_stop_at_their_top_and_hide_no_step_up():
    assert paths.ancestors("C:/a/b") == ["C:/", "C:/a", "C:/a/b"]
    assert paths.ancestors("//server/share/a") == ["//server/share/", "//server/share/a"]
    assert [paths.join("C:/a/b", each) for each in ("..\\x", "../../../x", "D:\\x")] == ["C:/a/x", "C:/x", "D:/x"]
    assert paths.relative("D:/x", "C:/a") == "D:/x"


def test_a_link_that_cannot_be_read_leads_nowhere():
    source = InMemory({}, {"/r/a": "b"})
    source.link_target = Mock(side_effect=PermissionError)
    assert Snapshot(source, "/r", has_git=True, home=None).resolve("/r/a/b") is None
