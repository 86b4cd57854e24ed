"""Each kind of fix, on the real harness: the rule is missing before it, and there after it."""

import pytest

from outlast.catalogue.cases import marks
from outlast.catalogue.loading import load_catalogue
from outlast.predict.scenario import Scenario
from outlast.probe.repository.compare import probe_repository
from outlast.probe.repository.copying import confined_snapshot
from tests.probe.harnesses import installed, marker, needs_sandbox
from tests.workflow.support import CODEX_LIMIT, filler, scoped, skill

RULE = "Never edit a migration that has been merged, whatever the reason may be.\n" * 3
OTHER = "Keep every function short, and give each of them a name that explains it.\n" * 3
CODE = {"db/schema.sql": "select 1;\n"}
WINDOWS = "\ufeff" + OTHER.replace("\n", "\r\n")
START, TOUCHED, COMPACTED = range(3)


def required(path):
    return {"outlast.toml": f'[[must_survive]]\npath = "{path}"\n', **CODE}


def with_claude(harness):
    """A gap in coverage needs a second harness."""
    return {"outlast.toml": f'harnesses = ["claude-code", "{harness}"]\n'}


def case(harness, kind, files, path, *, moment=COMPACTED, renamed=None, start=".", gains=True, name=None):
    values = (harness, kind, files, (path, renamed or path), moment, start, gains)
    return pytest.param(*values, marks=marker(harness), id=f"{harness}-{name or kind}")


CLAUDE_RULE, COPILOT_RULE = ".claude/rules/db.md", ".github/instructions/db.instructions.md"
FLAT_SKILL, CLAUDE_SKILL, SHARED_SKILL = (
    ".claude/skills/ship.md",
    ".claude/skills/ship/SKILL.md",
    ".agents/skills/ship/SKILL.md",
)
CASES = [
    case("claude-code", "import", {"AGENTS.md": RULE, "CLAUDE.md": OTHER}, "AGENTS.md"),
    case("claude-code", "import", {"AGENTS.md": RULE, "CLAUDE.md": WINDOWS}, "AGENTS.md", name="import-bom-crlf"),
    case("claude-code", "import", {"AGENTS.md": RULE, ".claude/CLAUDE.md": OTHER}, "AGENTS.md", name="import-above"),
    case(
        "claude-code",
        "import",
        {"db/AGENTS.md": RULE, "CLAUDE.md": OTHER, **CODE},
        "db/AGENTS.md",
        moment=TOUCHED,
        name="import-beside",
    ),
    case(
        "claude-code",
        "import",
        {"db/CLAUDE.md": RULE, "CLAUDE.md": OTHER, **required("db/CLAUDE.md")},
        "db/CLAUDE.md",
        moment=START,
        name="import-nested",
    ),
    case("claude-code", "rename", {f"{CLAUDE_RULE}c": RULE}, f"{CLAUDE_RULE}c", renamed=CLAUDE_RULE),
    case(
        "claude-code",
        "rename",
        {".claude/skills/ship/skill.md": skill("ship", RULE)},
        ".claude/skills/ship/skill.md",
        renamed=".claude/skills/ship/SKILL.md",
        name="rename-skill",
    ),
    case(
        "claude-code",
        "unscope",
        {CLAUDE_RULE: scoped("paths: db/**", RULE), **required(CLAUDE_RULE)},
        CLAUDE_RULE,
        moment=START,
    ),
    case("claude-code", "glob", {CLAUDE_RULE: scoped("paths: ./db/**", RULE), **CODE}, CLAUDE_RULE, moment=TOUCHED),
    case(
        "claude-code",
        "key",
        {CLAUDE_RULE: scoped("globs: db/**", RULE), **CODE},
        CLAUDE_RULE,
        moment=START,
        gains=False,
    ),
    case("codex-cli", "budget", {"AGENTS.md": filler(CODEX_LIMIT), "db/AGENTS.md": RULE}, "db/AGENTS.md", start="db"),
    case("codex-cli", "list", {"CLAUDE.md": RULE}, "CLAUDE.md"),
    case("gemini-cli", "list", {"AGENTS.md": RULE, "GEMINI.md": OTHER}, "AGENTS.md"),
    case(
        "gemini-cli", "import", {"GEMINI.md": OTHER, "db/GEMINI.md": RULE, **required("db/GEMINI.md")}, "db/GEMINI.md"
    ),
    case(
        "gemini-cli",
        "import",
        {"GEMINI.md": WINDOWS, "db/GEMINI.md": RULE, **required("db/GEMINI.md")},
        "db/GEMINI.md",
        name="import-bom-crlf",
    ),
    case("kilo", "list", {"AGENTS.md": OTHER, "db/AGENTS.md": RULE, **required("db/AGENTS.md")}, "db/AGENTS.md"),
    case("kimi-code", "link", {"CLAUDE.md": RULE}, "CLAUDE.md"),
    case("mistral-vibe", "link", {"CLAUDE.md": RULE}, "CLAUDE.md"),
    case("pi", "link", {"GEMINI.md": RULE}, "GEMINI.md"),
    case("aider", "list", {"AGENTS.md": RULE}, "AGENTS.md"),
    case("opencode", "list", {"AGENTS.md": OTHER, "db/AGENTS.md": RULE, **required("db/AGENTS.md")}, "db/AGENTS.md"),
    case(
        "copilot-cli", "import", {"AGENTS.md": OTHER, "db/AGENTS.md": RULE, **required("db/AGENTS.md")}, "db/AGENTS.md"
    ),
    case(
        "copilot-cli", "unscope", {COPILOT_RULE: scoped("applyTo: db/**", RULE), **required(COPILOT_RULE)}, COPILOT_RULE
    ),
    case(
        "copilot-cli",
        "rename",
        {".github/instructions/db.md": RULE},
        ".github/instructions/db.md",
        renamed=COPILOT_RULE,
    ),
    case(
        "claude-code", "rename", {FLAT_SKILL: skill("ship", RULE)}, FLAT_SKILL, renamed=CLAUDE_SKILL, name="move-skill"
    ),
    case(
        "codex-cli",
        "link",
        {CLAUDE_SKILL: skill("ship", RULE), **with_claude("codex-cli")},
        CLAUDE_SKILL,
        moment=TOUCHED,
    ),
    case(
        "gemini-cli",
        "link",
        {CLAUDE_SKILL: skill("ship", RULE), **with_claude("gemini-cli")},
        CLAUDE_SKILL,
        moment=TOUCHED,
    ),
    case(
        "claude-code",
        "link",
        {SHARED_SKILL: skill("ship", RULE), **with_claude("codex-cli")},
        SHARED_SKILL,
        moment=TOUCHED,
    ),
    case(
        "codex-cli",
        "list",
        {"db/CLAUDE.md": RULE, **with_claude("codex-cli")},
        "db/CLAUDE.md",
        start="db",
        name="list-nested",
    ),
]


def is_there(repository, harness, start, path, moment):
    """Whether the real harness sent the end of the file at that moment."""
    read = tuple(name for name in CODE if (repository.folder / name).exists())
    skills = ("ship",) if path.endswith("SKILL.md") else ()
    scenario = Scenario(harness, start, read=read, skills=skills, trusted=True)
    snapshot = confined_snapshot(repository.folder)
    measured = probe_repository(load_catalogue(), snapshot, scenario, installed(harness), "manual")
    assert measured.disagreements == []
    last = max((each for each in measured.results if each.canary.path == f"repo/{path}"), key=lambda each: each.line)
    return last.seen[moment] == marks([True] * 4)[moment]


@needs_sandbox
@pytest.mark.parametrize(("harness", "kind", "files", "paths", "moment", "start", "gains"), CASES)
def test_the_real_harness_confirms_the_fix(repository, harness, kind, files, paths, moment, start, gains):
    repository.write(files)
    assert is_there(repository, harness, start, paths[0], moment) is not gains
    asked = [] if "harnesses" in files.get("outlast.toml", "") else [harness]
    fixed = repository.fix(*asked, options=("--write", "--narrow"))
    assert [fix["kind"] for fix in fixed["fixes"]] == [kind]
    assert is_there(repository, harness, start, paths[1], moment) is gains
