"""Where a condition's value comes from, and what is said when it can only be assumed or is not modelled."""

import json

import pytest

from outlast.catalogue.loading import load_catalogue
from outlast.predict.evaluate import predict_all
from outlast.predict.scenario import Scenario
from tests.predict.support import causes, located, predicted, problems, snapshot_of, verdicts

SKILLS = {f".claude/skills/s{n}/SKILL.md": f"---\ndescription: {'word ' * 60}\n---\nBody.\n" for n in range(9)}
LAST = ".claude/skills/s8/SKILL.md"
SMALL, LARGE = "claude-sonnet-4-5", "claude-sonnet-4-5[1m]"


def condition(prediction, name):
    return next((each.value, each.source) for each in prediction.conditions if each.name == name)


def depends_on(prediction, path):
    return {name for span in prediction.spans if span.path == path for name in span.depends_on}


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"~/.claude/settings.json": json.dumps({"model": SMALL})}, {}),
        ({".claude/settings.json": json.dumps({"model": LARGE})}, {"environ": {"ANTHROPIC_MODEL": SMALL}}),
        ({".claude/settings.json": json.dumps({"env": {"ANTHROPIC_MODEL": SMALL}})}, {}),
        ({}, {"environ": {"ANTHROPIC_MODEL": LARGE}, "arguments": (f"--model={SMALL}",)}),
        ({}, {"arguments": ("--model", LARGE), "conditions": (("model", LARGE), ("model", SMALL))}),
        ({}, {"conditions": (("setting:model", SMALL),)}),
    ],
)
def test_the_strongest_source_decides_and_leaves_nothing_assumed(files, options):
    prediction = predicted("claude-code", SKILLS | files, **options)
    assert condition(prediction, "window") == ("200000", "read")
    assert ("cut-at-load" in causes(prediction, LAST), depends_on(prediction, LAST)) == (True, set())


def test_an_assumed_condition_is_named_only_where_it_could_change_the_verdict():
    long = {".claude/skills/long/SKILL.md": "---\ndescription: a\n---\n" + "x" * 30_000, "CLAUDE.md": "Rule."}
    prediction = predicted("claude-code", long)
    assert condition(prediction, "endpoint") == ("other", "assumed")
    bodies = [(span.verdict, span.depends_on) for span in prediction.spans if span.part == "body"]
    assert bodies == [("survives", ()), ("cut", ("endpoint",))]
    assert depends_on(prediction, "CLAUDE.md") == set()


def test_an_import_from_above_waits_for_an_approval_that_only_the_user_can_store():
    files = {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Rule.", "web/a.py": ""}
    approval = json.dumps({"projects": {located("."): {"hasClaudeMdExternalIncludesApproved": True}}})
    waiting = predicted("claude-code", files | {".claude.json": approval}, "web")
    assert (causes(waiting, "AGENTS.md"), depends_on(waiting, "AGENTS.md")) == (
        {"import-refused"},
        {"imports-approved"},
    )
    assert verdicts(predicted("claude-code", files | {"~/.claude.json": approval}, "web"), "AGENTS.md") == ["survives"]


def test_managed_files_are_read_from_the_system_root_and_only_they_can_lock_hooks():
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "cat rules.txt"}]}]}}
    files, lock = {"rules.txt": "Rule.", ".claude/settings.json": json.dumps(hooks)}, '{"allowManagedHooksOnly": true}'
    assert causes(predicted("claude-code", files | {"~/.claude/settings.json": lock}), "rules.txt") == {None}
    managed = files | {"/image/etc/claude-code/managed-settings.json": lock}
    assert causes(predicted("claude-code", managed, environ={"OUTLAST_SYSTEM_ROOT": "/image"}), "rules.txt") == {
        "disabled"
    }


@pytest.mark.parametrize(("root", "folder"), [("/top/r🦦", "-top-r--"), ("/" + "a" * 250, "-" + "a" * 199 + "-1x2y")])
def test_memory_is_found_under_the_name_that_the_harness_gives_the_project(monkeypatch, root, folder):
    monkeypatch.setattr("tests.predict.support.ROOT", root)
    prediction = predicted("claude-code", {f"~/.claude/projects/{folder}/memory/MEMORY.md": "Rule."})
    assert [span.verdict for span in prediction.spans] == ["survives"]


def test_a_gap_makes_only_the_text_that_it_may_affect_unknown():
    files = SKILLS | {"CLAUDE.md": "Rule.", ".claude/settings.json": '{"permissions": {"deny": ["Read(./CLAUDE.md)"]}}'}
    prediction = predicted("claude-code", files)
    assert (verdicts(prediction, "CLAUDE.md"), verdicts(prediction, LAST)) == (["unknown"], ["survives"])
    assert [(gap.record, gap.file) for gap in prediction.gaps] == [
        ("claude-code/gap-denied-reads", located(".claude/settings.json"))
    ]
    unrelated = files | {".claude/settings.json": '{"permissions": {"deny": ["Read(./.env)"]}, "theme": "dark"}'}
    assert predicted("claude-code", unrelated).gaps == ()


@pytest.mark.parametrize(("release", "verdict"), [("2.9.0", "survives"), ("3.0.0", "unknown"), ("1.0.0", "unknown")])
def test_another_major_version_is_not_answered_from_this_one(release, verdict):
    prediction = predicted(f"claude-code@{release}", {"CLAUDE.md": "Rule."})
    assert (verdicts(prediction, "CLAUDE.md"), bool(prediction.gaps)) == ([verdict], verdict == "unknown")


def test_a_subagent_that_no_record_describes_gets_no_guess():
    prediction = predicted("claude-code", {"CLAUDE.md": "Rule."}, subagent="explorer")
    assert (verdicts(prediction, "CLAUDE.md"), prediction.covers) == (["unknown"], "the explorer subagent")
    assert "Did you mean 'Explore'?" in prediction.problems[0].message


def marketplace(source, **entry):
    folder = {"ours": {"source": {"source": "directory", "path": "./"}}}
    return {
        ".claude/settings.json": json.dumps({"extraKnownMarketplaces": folder, "enabledPlugins": {"kit@ours": True}}),
        ".claude-plugin/marketplace.json": json.dumps({"plugins": [{"name": "kit", "source": source, **entry}]}),
        "kit/commands/ship.md": "Ship it.",
        "~/notes/commands/private.md": "hunter2",
    }


def test_a_plugin_in_the_repository_loads_unless_its_manifest_is_broken():
    assert verdicts(predicted("claude-code", marketplace("./kit")), "kit/commands/ship.md") == ["survives"]
    broken = predicted("claude-code", marketplace("./kit") | {"kit/.claude-plugin/plugin.json": "{,}"})
    assert causes(broken, "kit/commands/ship.md") == {"invalid"}
    assert problems(broken) == [("malformed-settings", "kit/.claude-plugin/plugin.json", 1)]


@pytest.mark.parametrize(
    "files",
    [marketplace("../home/notes"), marketplace(located("~/notes")), marketplace("./kit", commands="../../home/notes")],
)
def test_a_plugin_cannot_lead_out_of_its_marketplace(files):
    assert located("~/notes/commands/private.md") not in predicted("claude-code", files).by_file()


def test_the_skills_of_a_plugin_that_is_not_in_use_wait_for_it():
    snapshot = snapshot_of({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/ship/SKILL.md": "Ship it."})
    (prediction,) = predict_all(
        load_catalogue(), snapshot, [Scenario("claude-code")], also=[located("skills/ship/SKILL.md")]
    )
    assert [(span.verdict, "installed and enabled" in span.reason) for span in prediction.spans] == [("dormant", True)]


@pytest.mark.parametrize("folder", [".", "..", "", "./"])
def test_a_relative_folder_in_a_setting_is_not_searched_for_from_the_folders_above(folder):
    settings = json.dumps({"context": {"includeDirectories": [folder]}})
    snapshot = snapshot_of({"~/.gemini/settings.json": settings, "/elsewhere/GEMINI.md": "Rule."})
    opened = []
    snapshot.on_open = opened.append
    predict_all(load_catalogue(), snapshot, [Scenario("gemini-cli")])
    assert [path for path in opened if not path.startswith("/top")] == []


def test_a_known_name_above_the_root_is_out_of_reach():
    path = "/top/.opencode/skills/jj/SKILL.md"
    (prediction,) = predict_all(load_catalogue(), snapshot_of({path: "Rule."}), [Scenario("opencode")], also=[path])
    assert [span.cause for span in prediction.spans] == ["out-of-reach"]
