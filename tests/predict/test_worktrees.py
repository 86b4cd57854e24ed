"""A worktree's main checkout, on a real disk and with git's own files."""

import subprocess

import pytest

from outlast.project.snapshot import take_snapshot
from outlast.project.worktrees import main_checkout
from tests.support import write_files


@pytest.fixture
def shop(tmp_path):
    folder = write_files(tmp_path / "shop", {"README.md": "Shop\n"})
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in ("init -q", "commit -q --allow-empty -m Start", "worktree add -q ../side"):
        subprocess.run([*git, *step.split()], check=True)
    return folder


def test_only_a_worktree_has_a_main_checkout(shop):
    assert main_checkout(take_snapshot(shop.with_name("side"))) == shop.as_posix()
    assert main_checkout(take_snapshot(shop)) is None


def test_why_finds_a_rule_that_only_the_main_checkout_has(shop, outlast):
    write_files(shop, {"AGENTS.md": "Never push.\n"})
    ran = outlast("why", "never push", shop.with_name("side"), "--harness", "codex-cli")
    assert "it is in the main checkout" in ran.out


def test_a_snapshot_that_is_kept_to_its_root_has_none(shop):
    assert main_checkout(take_snapshot(shop.with_name("side"), home=False, above_root=False)) is None


@pytest.mark.parametrize(
    "pointer", [b"", b"gitdir:", b"gitdir: gone\n", b"gitdir: \0\n", b"\xff\xfe", b"gitdir: ../.git"]
)
def test_any_other_git_file_is_a_repository_by_itself(shop, pointer):
    (shop / "lib").mkdir()
    (shop / "lib/.git").write_bytes(pointer)
    assert main_checkout(take_snapshot(shop / "lib")) is None
