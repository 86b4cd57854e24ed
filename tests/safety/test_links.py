"""A repository's symlinks lead no read or write out of it. The user's own links keep working."""

import pytest

from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock, read_bytes, write_atomic
from tests.support import link, write_files


@pytest.mark.parametrize("marker", [".git/HEAD", "unpacked-from-an-archive"])
@pytest.mark.parametrize(
    ("links", "path"),
    [
        ({"a": "../outside/file"}, "a"),
        ({"a": "../outside/new"}, "a"),
        ({"a": "../outside"}, "a/file"),
        ({"a": "../outside"}, "a/new/deep"),
        ({"a": "b", "b": "../outside/file"}, "a"),
        ({"a": ".git/config"}, "a"),
        ({"a": "."}, "a/.git/config"),
    ],
)
def test_a_link_out_of_the_project_or_into_git_is_refused(tmp_path, monkeypatch, marker, links, path):
    write_files(tmp_path, {f"project/{marker}": "", "outside/file": "precious"})
    monkeypatch.chdir(tmp_path / "project")
    for name, target in links.items():
        link(tmp_path / "project" / name, target)
    for use in (read_bytes, FolderLock, lambda path: write_atomic(path, "new")):
        with pytest.raises(OutlastError, match="a symlink leads"):
            use(path)
    assert {file.name: file.read_text() for file in (tmp_path / "outside").iterdir()} == {"file": "precious"}


def test_a_repository_is_untrusted_from_outside_it_too(tmp_path):
    write_files(tmp_path, {"project/.git/HEAD": "", "file": "precious"})
    with pytest.raises(OutlastError, match="a symlink leads out"):
        write_atomic(link(tmp_path / "project" / "a", "../file"), "new")


def test_a_link_within_the_repository_is_followed(tmp_path):
    write_files(tmp_path, {"project/.git/HEAD": "", "project/docs/file": "old"})
    write_atomic(link(tmp_path / "project" / "a", "docs/file"), "new")
    assert (tmp_path / "project/docs/file").read_text() == "new"


@pytest.mark.parametrize("kept_in_git", ["elsewhere", ".", ".claude"])
@pytest.mark.parametrize("start", [".", ".claude", "project"])
def test_the_users_own_linked_settings_work(tmp_path, home, monkeypatch, kept_in_git, start):
    write_files(home, {f"{kept_in_git}/.git/HEAD": "", "project/.git/HEAD": ""})
    write_files(tmp_path, {"dotfiles/settings.json": "old"})
    settings = link(home / ".claude/settings.json", tmp_path / "dotfiles/settings.json")
    monkeypatch.chdir(home / start)
    write_atomic(settings, "new")
    assert (settings.is_symlink(), read_bytes(settings)) == (True, b"new")
