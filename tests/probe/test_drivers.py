"""What the drivers decide for themselves, without a harness."""

import subprocess
import sys

import pytest

from outlast.catalogue.loading import load_catalogue
from outlast.probe.drivers.acp_agents import MistralVibe, OpenCode2
from outlast.probe.drivers.listed_skills import skill_files
from outlast.probe.drivers.opencode import OpenCode
from outlast.probe.drivers.registry import DRIVERS, driver_for
from outlast.probe.model.server import Request, ScriptedModel
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import Workspace
from tests.support import PROJECT


class ScriptedAgent:
    """Stands in for a harness's process, and says these lines."""

    def __init__(self, *lines):
        self.lines, self.heard = iter(lines), []

    def send(self, message):
        self.heard.append(message)

    def receive(self, wanted, what):
        return next(filter(wanted, self.lines))

    def failure(self, what):
        return ProbeError(what)


def vibe(folder, *lines, start="repo"):
    driver = MistralVibe(Workspace(folder.resolve(), folder, start), ScriptedModel(MistralVibe.classify))
    driver.process = ScriptedAgent(*lines)
    return driver


def test_a_tool_is_allowed_once_and_other_requests_are_refused(tmp_path):
    options = [{"optionId": "ever", "kind": "allow_always"}, {"optionId": "now", "kind": "allow_once"}]
    driver = vibe(
        tmp_path,
        {"method": "session/update"},
        {"id": 1, "method": "session/request_permission", "params": {"options": options}},
        {"id": 2, "method": "fs/read_text_file", "params": {}},
        {"id": 1, "result": {"stopReason": "end_turn"}},
    )
    driver.say("Hello.")
    _, allowed, refused = driver.process.heard
    assert (allowed["id"], allowed["result"]["outcome"]["optionId"]) == (1, "now")
    assert (refused["id"], refused["error"]["code"]) == (2, -32601)


def test_a_refused_prompt_is_a_failed_measurement(tmp_path):
    with pytest.raises(ProbeError, match="refused session/prompt"):
        vibe(tmp_path, {"id": 1, "error": {"code": -32000}}).say("Hello.")


@pytest.mark.parametrize(("files", "trusted"), [({"repo/.git/HEAD": ""}, "repo"), ({}, "repo/app")])
def test_the_repository_is_trusted_or_else_the_start_folder(tmp_path, files, trusted):
    driver = vibe(tmp_path, start="repo/app")
    driver.workspace.lay_out(files)
    driver.prepare(resume=False)
    assert f'"{driver.workspace.path(trusted)}"' in (driver.workspace.home / ".vibe/trusted_folders.toml").read_text()


def test_a_cases_own_answer_about_trust_stays(tmp_path):
    driver = vibe(tmp_path)
    answer = driver.workspace.write("home/.vibe/trusted_folders.toml", "untrusted = []\n")
    driver.prepare(resume=False)
    assert answer.read_text() == "untrusted = []\n"


def test_a_skill_is_read_from_where_its_listing_says():
    model = ScriptedModel(lambda request: "main")
    listing = "<name>ship</name>\n<description>Ships</description>\n<location>/r&amp;d/SKILL.md</location>"
    model.requests.append(Request("/v1/chat/completions", {}, {"messages": [listing]}))
    assert [file.as_posix() for file in skill_files(model, ["unlisted", "ship"])] == ["/r&d/SKILL.md"]


@pytest.mark.parametrize(
    ("version", "driver", "package"),
    [("1.19.5", OpenCode, "npm:opencode-ai"), ("2.2.5", OpenCode2, "npm:@opencode/cli")],
)
def test_the_release_chooses_opencodes_driver_and_package(version, driver, package):
    asked = [sys.executable, PROJECT / ".ci/harness-fact", f"opencode@{version}", "package"]
    assert driver_for("opencode", version) is driver
    assert subprocess.run(asked, capture_output=True, text=True, check=True).stdout.strip() == package


def test_every_harness_with_a_package_has_a_driver():
    catalogue = load_catalogue()
    assert set(DRIVERS) == {name for name in catalogue.known_harness_ids if catalogue.release(name).harness.package}
