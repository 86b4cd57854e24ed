import os

from hypothesis import given
from hypothesis import strategies as st

from outlast.project.globs import compile_globs, selects
from outlast.project.search import files_in_scope, find_files
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.project.sources import Disk, Memory
from tests.support import write_files


def test_the_root_is_the_nearest_folder_with_git_even_as_a_file(tmp_path):
    write_files(tmp_path, {"repo/.git/HEAD": "", "repo/sub/.git": "gitdir: ../.git/modules/sub", "repo/sub/a/b": ""})
    assert take_snapshot(tmp_path / "repo/sub/a").root == str(tmp_path / "repo/sub")


def test_without_git_the_root_is_the_start_folder(tmp_path):
    snapshot = take_snapshot(tmp_path)
    assert (snapshot.root, snapshot.has_git) == (str(tmp_path), False)


def test_a_file_is_read_once_so_its_answer_never_changes(tmp_path):
    file = str(write_files(tmp_path, {"a.md": "first"}) / "a.md")
    snapshot = take_snapshot(tmp_path)
    assert snapshot.read(file) == b"first"
    write_files(tmp_path, {"a.md": "second"})
    assert snapshot.read(file) == b"first"


def test_memory_lies_over_the_disk(tmp_path):
    write_files(tmp_path, {"kept.md": "a", "removed.md": "b"})
    source = Memory({f"{tmp_path}/removed.md": None, f"{tmp_path}/new/added.md": b"c"}, base=Disk())
    snapshot = Snapshot(source, str(tmp_path), has_git=False, home=None)
    assert [snapshot.read(path) for path in find_files(snapshot, str(tmp_path), "**/*.md")] == [b"a", b"c"]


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
        Memory({f"/src/{file}": b"" for file in files}, folders=("/src",)), "/src", has_git=True, home=None
    )
    globs = compile_globs([pattern], dialect)
    assert any(files_in_scope(snapshot, "/src", globs, dialect)) == any(selects(globs, f, dialect) for f in files)
