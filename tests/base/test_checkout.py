"""One question to git and many give the same answers."""

import subprocess

from outlast.base.checkout import Checkout
from tests.support import write_files

SHARED = ["a.md", "new/b.md", "new", "out/kept.md", "out", "absent.md"]
IGNORED = ["x.log", "new/y.log", "out/made.md", "out/deep", "out/deep/made.md", "out/absent.md", "absent.log"]


def test_the_answer_does_not_depend_on_how_many_paths_were_asked_about(tmp_path):
    files = {name: "" for name in SHARED + IGNORED if "." in name and "absent" not in name}
    root = write_files(tmp_path / "repo", files | {".gitignore": "*.log\nout/\n"}).resolve().as_posix()
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    subprocess.run(["git", "add", "--force", "a.md", "out/kept.md"], cwd=root, check=True)
    busy = Checkout(root)
    assert not any(busy.ignores(f"{root}/{number}.md") for number in range(10))
    for name in SHARED + IGNORED:
        assert Checkout(root).ignores(f"{root}/{name}") is busy.ignores(f"{root}/{name}") is (name in IGNORED), name


def test_where_git_fails_there_is_a_reason_and_no_answer(tmp_path):
    root = write_files(tmp_path / "repo", {".git": "gitdir: nowhere\n"}).resolve().as_posix()
    checkout = Checkout(root)
    assert checkout.ignores(f"{root}/a.md") is None
    assert checkout.failure
