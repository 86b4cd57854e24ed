"""What runs on GitHub, as far as it can be run here: the action's script, the workflows' steps, and merges."""

import itertools
import json
import os
import shutil
import subprocess
import sysconfig

import attrs
import pytest
import yaml

from outlast.catalogue.records import Evidence
from tests.catalogue.support import edit
from tests.generate import generated_pages
from tests.support import PROJECT, posix_only, write_files

LONG = "".join(f"Keep module {number} tidy and well tested.\n" for number in range(1000))
EVIDENCE = """
[[eras.evidence]]
tag='community-reported'
source = 'https://example.com/issues/1'
date = 2026-12-25
observed = 'Seen again.'
"""


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=T", "-c", "user.email=t@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "A change")


def run_step(folder, *command, **variables):
    """The result and the job summary of a step, run as a runner would."""
    summary = folder.parent / "summary.md"
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    runner = {"PATH": path, "GITHUB_STEP_SUMMARY": str(summary), "RUNNER_TEMP": str(folder.parent)}
    ran = subprocess.run(
        ["bash", *command], cwd=folder, env=os.environ | runner | variables, capture_output=True, text=True
    )
    return ran, summary.read_text(encoding="utf-8")


@posix_only
@pytest.mark.parametrize(
    ("text", "since", "status", "logged", "summarised"),
    [
        (LONG, "HEAD", 1, "::error file=AGENTS.md,line=", "AGENTS.md"),
        ("Use pnpm.\n", "", 0, "outlast check: ", "Codex"),
        (LONG, "origin/nowhere", 2, "::error title=outlast::Nothing was checked", "origin/nowhere"),
    ],
    ids=["cut", "clean", "no-base"],
)
def test_the_action_annotates_summarises_and_gates(tmp_path, text, since, status, logged, summarised):
    root = write_files(tmp_path / "a shop", {"AGENTS.md": "Never push to main.\n"})
    git(root, "init", "-q")
    commit(root)
    write_files(root, {"AGENTS.md": text})
    sarif = tmp_path / "outlast.sarif"
    inputs = {"SINCE": since, "HARNESSES": "codex-cli\nopencode", "SARIF_FILE": str(sarif) if status else ""}
    ran, summary = run_step(root, PROJECT / ".github/actions/check/check.sh", **inputs)
    assert (ran.returncode, logged in ran.stdout, summarised in summary) == (status, True, True)
    assert (sarif.exists() and bool(json.loads(sarif.read_text())["runs"][0]["results"])) == (status == 1)


@posix_only
def test_a_pull_request_shows_the_verdicts_that_it_moves(catalogue, tmp_path):
    root = tmp_path / "checkout"
    shutil.move(catalogue, root / "catalogue")
    git(root, "init", "-q")
    commit(root)
    edit(root / "catalogue/otter/budget.toml", "limit = 3", "limit = 9")
    edit(root / "catalogue/otter/nested-fate.toml", 'outcome = "returns"', 'outcome = "kept"')
    commit(root)
    workflow = yaml.safe_load((PROJECT / ".github/workflows/catalogue.yml").read_text())
    ran, summary = run_step(root, "-eo", "pipefail", "-c", workflow["jobs"]["verdicts"]["steps"][-1]["run"])
    assert ran.returncode == 0, ran.stderr
    assert "| otter | src/OTTER.md:1 | a lone file | returns | **survives** |" in summary
    assert "| case otter/long-file | cut | **survives** |" in summary
    assert "limit: 3 -> 9" in summary


def test_the_issue_form_asks_for_what_evidence_needs():
    form = yaml.safe_load((PROJECT / ".github/ISSUE_TEMPLATE/behaviour.yml").read_text())
    asked = {field.get("id") for field in form["body"]}
    assert attrs.fields_dict(Evidence).keys() - asked == {"tag", "source", "case", "outcome"}


def test_three_unrelated_changes_merge_in_every_order_and_each_passes(tmp_path, outlast, ship):
    root = tmp_path / "checkout"
    for harness in ("aider", "qwen-code"):
        shutil.copytree(PROJECT / "catalogue" / harness, root / "catalogue" / harness)
    shutil.copy(PROJECT / "catalogue/catalogue.toml", root / "catalogue")
    git(root, "init", "-qb", "main")
    commit(root)
    pages = generated_pages()

    def assert_passes():
        ran = outlast("catalogue", "lint", root / "catalogue")
        assert (ran.code, git(root, "status", "--porcelain")) == (0, ""), ran.out
        assert ".edited." in ship(root / "catalogue").version
        assert generated_pages() == pages

    def appended(name):
        return (root / "catalogue" / name).read_text(encoding="utf-8") + EVIDENCE

    note = 'id = "aider/fresh"\nkind = "note"\ntitle = "New"\n[[eras]]\nsince = "0.1"\n'
    changes = {
        "evidence": {"qwen-code/rules.toml": appended("qwen-code/rules.toml")},
        "wording": {"qwen-code/harness.toml": appended("qwen-code/harness.toml").replace('"Qwen Code"', '"Qwen"')},
        "record": {"aider/fresh.toml": note + 'behaviour = { topic = "caveat", text = "So." }\n' + EVIDENCE},
    }
    for branch, files in changes.items():
        git(root, "checkout", "-qb", branch, "main")
        write_files(root / "catalogue", files)
        commit(root)
        assert_passes()
    trees = set()
    for order in itertools.permutations(changes):
        git(root, "checkout", "-q", "--detach", "main")
        for branch in order:
            git(root, "merge", "-q", "--no-edit", branch)
        trees.add(git(root, "rev-parse", "HEAD^{tree}"))
    assert len(trees) == 1
    assert_passes()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflows_pass_actionlint():
    ran = subprocess.run(["actionlint", *PROJECT.glob(".github/workflows/*.yml")], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "")
