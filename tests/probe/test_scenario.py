"""The scenario, against a toy harness whose behaviour is known."""

import datetime

import attrs
import pytest

from outlast.base.errors import OutlastError
from outlast.catalogue.cases import Case
from outlast.probe.installation import find_installation
from outlast.probe.model.protocols import Reply
from outlast.probe.run import open_session
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import open_workspace
from outlast.probe.script import run_case


def case(rules="", **options):
    files = {
        "repo/AGENTS.md": rules + " {{????}}",
        "repo/src/NESTED.md": "{{????}}",
        "repo/src/a.py": "",
        "repo/README.md": "{{????}}",
    }
    today = datetime.date.today()
    return Case(id="claude-code/toy", version="1", date=today, files=files, read=("repo/src/a.py",), **options)


@pytest.mark.parametrize("compaction", ["manual", "auto", "resume"])
def test_each_checkpoint_is_the_right_request(toy, compaction):
    observation = run_case(case(compaction=compaction), find_installation("claude-code", toy))
    assert list(observation.seen.values()) == ["YYYY", ".Y.Y", "...."]


@pytest.mark.parametrize(
    ("rules", "compaction", "message"),
    [
        ("never-compacts", "manual", "did not compact"),
        ("never-compacts", "auto", "did not compact"),
        ("is-full", "manual", "compacted before it was asked"),
        ("stays-silent", "manual", "sent no request"),
        ("crashes", "manual", "exited with status 1.*out of cheese"),
    ],
)
def test_a_run_that_shows_nothing_is_an_error_and_never_an_absent_canary(toy, rules, compaction, message):
    with pytest.raises(ProbeError, match=message):
        run_case(case(rules, compaction=compaction), find_installation("claude-code", toy))


def test_a_custom_session_can_compact_twice_and_see_every_request(toy):
    with open_workspace() as workspace, open_session(find_installation("claude-code", toy), workspace) as session:
        assert "Use pnpm." in session.say("Use pnpm.", [Reply("I will.")])[0].text
        session.model.summary = "First summary."
        session.compact()
        first = session.say("Go on.")[0].text
        session.model.summary = "Second summary."
        second = session.compact_automatically().text
    assert ("Use pnpm." in first, "First summary." in first) == (False, True)
    assert ("First summary." in second, "Second summary." in second) == (False, True)
    assert session.model.count("summary") == 2


def test_a_case_sets_variables_arguments_and_system_files(toy):
    files = dict.fromkeys(("home/a.md", "home/b.md", "system/etc/toy/ALWAYS.md", "home/c.md"), "{{????}}")
    setup = {"environment": {"TOY_RULES": "{{ROOT}}/home/a.md"}, "arguments": ("{{ROOT}}/home/b.md",)}
    observation = run_case(attrs.evolve(case(**setup), files=files), find_installation("claude-code", toy))
    assert list(observation.seen.values()) == ["YYYY", "YYYY", "YYYY", "...."]
    assert observation.setup == "print mode, API key, local endpoint, model toy"


def test_a_system_file_cannot_link_to_this_machine_s_files(toy, tmp_path):
    with pytest.raises(OutlastError, match="not a symlink"):
        run_case(case(symlinks={"system/etc/toy": str(tmp_path)}), find_installation("claude-code", toy))


def test_a_subagent_s_marks_come_from_its_own_requests(toy):
    observation = run_case(case(subagent="helper"), find_installation("claude-code", toy))
    assert list(observation.seen.values()) == ["..??", ".Y??", "..??"]


def test_later_files_are_newer(scratch):
    with open_workspace() as workspace:
        workspace.lay_out({"repo/b": "", "repo/a": "", "repo/c": ""})
        assert [file.name for file in sorted(workspace.repo.iterdir(), key=lambda f: f.stat().st_mtime)] == list("bac")
