"""Mistakes that people make, each with words of its true cause. The text that goes missing is always `RULE`."""

import json

RULE = "Always frobnicate widgets."
SKILL = f"---\nname: ship\ndescription: Ships a release.\n---\n{RULE}\n"
ECHO = f"echo '{RULE}'"
OWN = "Be tidy.\n"
TRUSTED = '[projects."/top/repo"]\ntrust_level = "trusted"\n'
MANIFEST = '{"name": "kit"}'
INSTALLED = {
    "~/.claude/settings.json": '{"enabledPlugins": {"kit@shop": true}}',
    "~/.claude/plugins/known_marketplaces.json": '{"shop": {"installLocation": "/top/home/shop"}}',
    "~/.claude/plugins/installed_plugins.json": '{"plugins": {"kit@shop": {"installPath": "/top/home/.claude/kit"}}}',
    "~/.claude/kit/.claude-plugin/plugin.json": MANIFEST,
}


def events(event, command=ECHO, matcher=None):
    group = {"hooks": [{"type": "command", "command": command}]} | ({"matcher": matcher} if matcher else {})
    return {event: [group]}


def hooks(*arguments, **options):
    return json.dumps({"hooks": events(*arguments, **options)})


def claude_hook(*arguments, **options):
    return {".claude/settings.json": hooks(*arguments, **options)}


def printing(reply):
    return f"echo '{json.dumps(reply)}'"


WRAPPED = printing({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": RULE}})

# The harness, the files, the words, and any start folder or variables.
MISPLACED = [
    ("claude-code", {"~/.claude/skills/ship.md": SKILL}, "must be ~/.claude/skills/ship/SKILL.md"),
    ("claude-code", {"~/work/skills/ship.md": SKILL}, "~/work/skills/ship/SKILL.md", {"CLAUDE_CONFIG_DIR": "~/work"}),
    ("claude-code", {"~/.claude/CLAUDE.md": RULE}, "`CLAUDE_CONFIG_DIR` is set", {"CLAUDE_CONFIG_DIR": "~/work"}),
    ("claude-code", {"~/.claude/skills/team/ship/SKILL.md": SKILL}, "directly in the folder of skills"),
    ("claude-code", {"~/.claude/skills/ship/skill.md": SKILL}, "must be ~/.claude/skills/ship/SKILL.md"),
    ("claude-code", {".claude/skills/ship/instructions.md": RULE}, "must be .claude/skills/ship/SKILL.md"),
    ("claude-code", {".claude/skills/ship/SKILL.md": OWN, ".claude/skills/ship/a.md": RULE}, "only SKILL.md loads"),
    ("claude-code", {".agents/skills/ship/SKILL.md": SKILL}, "such files: .claude/skills/*/SKILL.md"),
    ("claude-code", {"agents/ship.md": SKILL}, ".claude/agents/**/*.md"),
    ("claude-code", {".claude/agents/ship.yaml": RULE}, "in .claude/agents, it looks only for **/*.md"),
    ("claude-code", {"~/.claude/AGENTS.md": RULE}, "In the home, it looks for ~/.claude/CLAUDE.md"),
    ("claude-code", {"CLAUDE.md": "See [style](docs/a.md).", "docs/a.md": RULE}, "CLAUDE.md:1 names it, but a link"),
    ("claude-code", {"CLAUDE.md": "Read `@docs/a.md`", "docs/a.md": RULE}, "the `@` at CLAUDE.md:1 is no import"),
    ("claude-code", {".claude/CLAUDE.md": "@docs/a.md", "docs/a.md": RULE}, "names no file from .claude/"),
    ("claude-code@2.1.193", {"CLAUDE.md": "@a.md: style", "a.md": RULE}, "the `:` is taken for part of it"),
    ("claude-code", {"~/.claude/CLAUDE.md": "@~/My Notes/a.md", "~/My Notes/a.md": RULE}, "ends at the first space"),
    ("claude-code", {"CLAUDE.md": "@docs/*.md", "docs/a.md": RULE}, "names a folder or a glob"),
    ("claude-code", {"CLAUDE.md": "@docs\\a.md", "docs/a.md": RULE}, "no backslash or variable"),
    ("claude-code", {"CLAUDE.md.txt": RULE}, "must be spelt CLAUDE.md"),
    ("claude-code", {"~/.claude/claude.md": RULE}, "must be spelt ~/.claude/CLAUDE.md"),
    ("claude-code", {"~/.config/claude/CLAUDE.md": RULE}, "it looks for ~/.claude/CLAUDE.md"),
    ("claude-code", {"~/.claude/projects/-a/memory/MEMORY.md": RULE}, "projects/-top-repo/memory/MEMORY.md"),
    ("gemini-cli", {".gemini/GEMINI.md": RULE}, "not looked for in .gemini/ at start"),
    ("copilot-cli", {".github/copilot_instructions.md": RULE}, "spelt .github/copilot-instructions.md"),
    ("claude-code", {"docs/a.md": RULE}, "not a name that Claude Code looks for"),
    ("claude-code@2.0.31", {".claude/rules/a.md": RULE}, "this release does not look for such a file"),
    ("codex-cli", {"../AGENTS.md": RULE}, "the search ends at repo/"),
    ("codex-cli", {"AGENTS.md": "CLAUDE.md", "CLAUDE.md": RULE}, "checked out or copied as text"),
    ("codex-cli", {"~/AGENTS.md": RULE}, "~/.codex/AGENTS.md"),
    ("codex-cli", {"~/.codex/instructions.md": RULE}, "~/.codex/AGENTS.md"),
    ("codex-cli", {"~/.codex/AGENTS.md": RULE}, "`CODEX_HOME` is set", {"CODEX_HOME": "~/other"}),
    ("codex-cli", {".codex/rules/a.md": RULE}, "do not load by themselves"),
    ("copilot-cli", {"~/.github/copilot-instructions.md": RULE}, "~/.copilot/copilot-instructions.md"),
    ("copilot-cli", {"docs/a.instructions.md": RULE}, ".github/instructions/**/*.instructions.md"),
    ("copilot-cli", {".copilot/skills/ship/SKILL.md": SKILL}, ".github/skills/**/SKILL.md"),
    ("gemini-cli", {".gemini/agents/team/ship.md": SKILL}, "in .gemini/agents, it looks only for"),
    ("gemini-cli", {".gemini/commands/a.toml": f"description = '''{RULE}'''"}, "it has no `prompt`"),
    ("opencode", {"../.opencode/skills/ship/SKILL.md": SKILL}, "the search ends at repo/"),
    ("opencode", {"~/.opencode/AGENTS.md": RULE}, "~/.config/opencode/AGENTS.md"),
    ("cline", {"~/.clinerules/a.md": RULE}, "In the home, it looks for"),
]
FALLBACK = 'project_doc_fallback_filenames = ["TEAM.md"]\n'
TOO_LONG = {"AGENTS.md": "Be tidy.\n" * 4000 + RULE}
LISTED = [
    ("codex-cli", {"~/.codex/config.toml": "[tui]\nproject_doc_max_bytes = 99999"} | TOO_LONG, "to the top level"),
    ("codex-cli", {".codex/config.toml": "project_doc_max_bytes = 99999"} | TOO_LONG, "not read until you trust"),
    ("codex-cli", {"~/.codex/config.toml": f"[tui]\ndeveloper_instructions = '{RULE}'"}, "to the top level"),
    ("gemini-cli", {".gemini/settings.json": '{"context.fileName": "A.md"}', "A.md": RULE}, "one key with dots"),
    ("opencode", {"opencode.json": '{"agent": {"a": {"prompt": "{file:A.md}"}}}', "A.md": RULE}, "`agent.a.prompt`"),
    ("aider", {".aider.conf.yml": "read: docs/*.md", "docs/a.md": RULE}, "glob, which is not expanded"),
    ("codex-cli", {"~/.codex/config.toml": FALLBACK, "TEAM.md": RULE, "AGENTS.md": OWN}, "hidden by AGENTS.md"),
    ("codex-cli", {"~/.codex/config.toml": FALLBACK, "db/TEAM.md": RULE}, "only from the root down"),
    ("codex-cli", {".codex/config.toml": FALLBACK, "TEAM.md": RULE}, "not yet trusted"),
    ("codex-cli", {"~/.codex/config.toml": TRUSTED + FALLBACK, "TEAM.md": RULE}, "to the top level"),
    ("codex-cli", {"~/.codex/config.toml": FALLBACK.replace("TE", "a/TE"), "a/TEAM.md": RULE}, "with a slash"),
    ("gemini-cli", {".gemini/settings.json": '{"contextFileName": "A.md"}', "A.md": RULE}, "`context.fileName`"),
    ("gemini-cli", {".gemini/setting.json": '{"context": {"fileName": "A.md"}}', "A.md": RULE}, "file is not read"),
    ("aider", {".aider.conf.yml": "read: A.md", "A.md": RULE, "db/a": ""}, "in the start folder, where", "db"),
    ("aider", {"~/.aider.conf.yml": "read: A.md", ".aider.conf.yml": "read: B", "A.md": RULE}, "replaces that list"),
    ("aider", {"~/.aider.conf.yml": "read: .aider.a.md", "~/.aider.a.md": RULE}, "in the start folder, where"),
    ("aider", {".aider.conf.yml": "read-only: A.md", "A.md": RULE}, "under `read-only`"),
    ("aider", {".aider.conf.yml": "read: A.md, B.md", "A.md": RULE}, "in one string"),
    ("opencode", {".opencode.json": '{"instructions": ["A.md"]}', "A.md": RULE}, "that file is not read"),
    (
        "opencode",
        {"~/.config/opencode/opencode.json": '{"instructions": ["A.md"]}', "~/.config/opencode/A.md": RULE},
        "that path is looked for from the root",
    ),
]
FRONT_MATTER = [
    ("claude-code", {".claude/rules/a.md": f"---\npaths: ./db/**\n---\n{RULE}", "db/a": ""}, "Write `db/**`"),
    ("cursor", {".cursor/rules/a.mdc": f"---\ndescription: a\nalways_apply: true\n---\n{RULE}"}, "spelt `alwaysApply`"),
    ("claude-code", {".claude/rules/a.md": f"<!-- a -->\n---\npaths: db/**\n---\n{RULE}"}, "starts on line 2"),
    ("claude-code", {".claude/rules/a.md": f"---\npath: db/**\n---\n{RULE}"}, "ignores `path`"),
    ("claude-code", {".claude/skills/ship/SKILL.md": f"\n{SKILL}"}, "starts on line 2"),
    (
        "claude-code",
        {".claude/skills/ship/SKILL.md": SKILL.replace("name: ship", "disable-model-invocation: true")},
        "because its `disable-model-invocation` is true",
    ),
    (
        "claude-code",
        {
            ".claude/skills/ship/SKILL.md": SKILL,
            ".claude/agents/a.md": "---\nname: a\ndescription: b\nskills: ship\n---\n",
        },
        "only when a runs as a subagent",
    ),
    ("claude-code", {".claude/skills/ship/SKILL.md": SKILL.replace("a release", "#1")}, "ends at ` #`"),
    ("codex-cli", {".agents/skills/ship/SKILL.md": SKILL.replace("\n---", "")}, "never closed"),
    ("copilot-cli", {".github/instructions/a.instructions.md": f"---\napplyto: db/**\n---\n{RULE}"}, "`applyTo`"),
]
HOOKS = [
    ("claude-code", claude_hook("PreToolUse", f"{ECHO} >&2; exit 1"), "Exit with 2"),
    ("claude-code", claude_hook("SessionStart", printing({"systemMessage": RULE})), "not `systemMessage`"),
    ("claude-code", claude_hook("SessionStart", matcher="compact"), "does not run at start"),
    (
        "claude-code",
        claude_hook("UserPromptSubmit", "cd bin && npx tsx a.ts") | {"bin/a.ts": f"console.error('{RULE}')"},
        "writes to stderr is never sent",
    ),
    (
        "claude-code",
        claude_hook("Stop", "node a.js") | {"a.js": f"require('./reply')('{RULE}')"},
        "Unknown in Claude Code",
    ),
    ("claude-code", claude_hook("sessionStart"), "Spell it SessionStart"),
    ("claude-code", claude_hook("SessionStarts"), "the nearest is SessionStart"),
    ("claude-code", claude_hook("SessionStart", matcher="start"), "its matcher `start` is not startup or compact"),
    ("claude-code", claude_hook("PostToolUse", WRAPPED, "bash"), "must be `Bash`"),
    ("claude-code", claude_hook("PostToolUse", WRAPPED, "Bash(git commit*)"), "the tool's name alone"),
    ("claude-code", claude_hook("SessionStart", f"{ECHO}; exit 1"), "it exits with 1"),
    ("claude-code", {".claude/settings.json": json.dumps(events("SessionStart"))}, "not inside a `hooks` object"),
    ("claude-code", {".claude/settings.json": json.dumps({"hooks": [{"event": "Stop", "command": ECHO}]})}, "list"),
    ("claude-code", {".claude/settings.json": json.dumps({"hooks": {"SessionStart": [ECHO]}})}, "bare string"),
    ("claude-code", {".claude/hooks.json": hooks("SessionStart")}, "Move them to .claude/settings.json"),
    ("claude-code", {"~/.claude/hooks/hooks.json": hooks("SessionStart")}, "Move them to ~/.claude/settings.json"),
    ("claude-code", {"db/.claude/settings.json": hooks("SessionStart")}, "read only in the start folder"),
    ("claude-code", claude_hook("SessionStart", "sh a.sh") | {"a.sh": f"echo Hi\n{ECHO} >&2"}, "its standard output"),
    ("claude-code", {".claude/settings.json": hooks("Stop").replace('"command":', '"cmd":')}, "no `command`"),
    ("claude-code", claude_hook("PostToolUse", f"notify '{RULE}'"), "never names `hookSpecificOutput`"),
    ("claude-code", {".claude/hooks/start.sh": ECHO}, "no hook that Claude Code reads starts it"),
    ("claude-code", claude_hook("PreCompact", "python3 a.py") | {"a.py": f"print('{RULE}')"}, "is not added"),
    (
        "claude-code",
        claude_hook("SessionStart", "node a.js") | {"a.js": f"log(JSON.stringify({{additionalContext: '{RULE}'}}))"},
        "never names `hookSpecificOutput`",
    ),
    (
        "codex-cli",
        {".codex/hooks.json": hooks("PostToolUse", 'sh "$(git rev-parse --show-toplevel)/a.sh"'), "a.sh": ECHO},
        "Even then, as `--trust yes` shows, it does not load: a PostToolUse hook must print JSON",
    ),
    (
        "claude-code",
        claude_hook("SessionStart", "sh a.sh") | {"a.sh": 'D=.\ncat "$D/docs/a.md"', "docs/a.md": OWN * 2000 + RULE},
        "longer than the 10,000 characters",
    ),
    (
        "claude-code",
        claude_hook("SessionStart", "node a.js") | {"a.js": "log(read(join(top, 'a.md')))", "a.md": RULE},
        "only running it would tell",
    ),
    (
        "claude-code",
        claude_hook("SessionStart", "sh ${CLAUDE_PLUGIN_ROOT}/a.sh") | {"a.sh": ECHO},
        "only for a plugin",
    ),
    ("claude-code", claude_hook("PreToolUse", "python3 a.py") | {"a.py": f"print('{RULE}')"}, "Probably ignored"),
    (
        "claude-code",
        claude_hook("UserPromptSubmit", f"if [ -e a ]; then echo '{{}}'; else {printing({'systemMessage': RULE})}; fi"),
        "not `systemMessage`",
    ),
    ("gemini-cli", {".gemini/settings.json": hooks("UserPromptSubmit")}, "Its own is BeforeAgent"),
    ("gemini-cli", {".gemini/settings.json": hooks("AfterTool", WRAPPED, "Write|Edit")}, "another harness's tools"),
    ("gemini-cli@0.13.0", {".gemini/settings.json": hooks("SessionStart")}, "this release does not run hooks"),
    ("copilot-cli", {".github/hooks/a.json": hooks("postToolUse", WRAPPED)}, "at the top level"),
]
PLUGINS = [
    ("claude-code", INSTALLED | {"~/.claude/kit/.claude/skills/ship/SKILL.md": SKILL}, "must be at its top"),
    (
        "claude-code",
        INSTALLED | {"~/.claude/kit/.claude-plugin/hooks.json": hooks("SessionStart")},
        "does not read hooks from",
    ),
    (
        "claude-code",
        INSTALLED
        | {"~/.claude/kit/hooks/hooks.json": hooks("SessionStart", "sh hooks/a.sh"), "~/.claude/kit/hooks/a.sh": ECHO},
        "${CLAUDE_PLUGIN_ROOT}",
    ),
    ("claude-code", INSTALLED | {"~/.claude/kit/rules/a.md": RULE}, "a plugin does not give such a file"),
    ("claude-code", INSTALLED | {"~/.claude/kit/CLAUDE.md": RULE}, "a plugin does not give such a file"),
    ("claude-code", INSTALLED | {"~/.claude/kit/skills/team/ship/SKILL.md": SKILL}, "directly in the folder of skills"),
    ("claude-code", INSTALLED | {".claude-plugin/plugin.json": MANIFEST, "commands/a.md": RULE}, "the installed copy"),
    ("claude-code", {".claude-plugin/plugin.json": MANIFEST, "commands/a.md": RULE}, "were installed and enabled"),
    (
        "claude-code",
        {".claude-plugin/plugin.json": '{"name": "kit", "skills": "skills"}', "skills/ship/SKILL.md": SKILL},
        "even with its plugin installed",
    ),
]
CROWDED = {f".claude/skills/a{n}/SKILL.md": f"---\ndescription: {'Ships. ' * 130}\n---\n" for n in range(9)}
CROWDED[".claude/skills/ship/SKILL.md"] = SKILL.replace("Ships", "Ships " * 150)
ASSUMED = [
    ("claude-code@2.1.280", {"AGENTS.md": RULE}, "the verdict is `survives`"),
    ("claude-code", {"AGENTS.md": RULE}, "In 2.1.280 the verdict is `ignored`"),
    ("claude-code@2.1.301", {"CLAUDE.md": RULE}, "Not measured for Claude Code 2.1.301 (in the nearest that were"),
    ("codex-cli", {".agents/skills/ship/SKILL.md": SKILL.replace("Ships", "Use: ships")}, "In 0.141.0 the verdict is"),
    ("claude-code", {"CLAUDE.md": "@a.md", "a.md": RULE, "db/a": ""}, "but survives if imports-approved=yes", "db"),
    ("claude-code@2.1.301", {"db/CLAUDE.md": RULE}, "Returns in the releases nearest Claude Code 2.1.301"),
    ("claude-code", CROWDED, "With `--assume window=200000`, the verdict is `cut`: the description is cut"),
    ("claude-code", {".claude/agents/ship.md": SKILL}, "Sent only to its own agent in Claude Code"),
    ("gemini-cli", {"GEMINI.md": RULE}, "This assumes that you trust the project"),
    ("claude-code", {"CLAUDE.md": RULE, ".claude/rules/a.md": RULE}, "may be sent twice"),
]
UNDESCRIBED = [
    ("qwen-code", {".qwen/hooks/a.sh": ECHO}, "Unknown in Qwen Code"),
    ("aider", {"hooks/a.sh": ECHO}, "Aider has no hooks"),
]
# Following a remedy must neither overwrite a file nor hide one.
HARMLESS = [
    ("codex-cli", {"~/.codex/RTK.md": RULE}, "Add its text to ~/.codex/AGENTS.md."),
    (
        "codex-cli",
        {"~/.codex/RTK.md": RULE, "~/.codex/AGENTS.override.md": OWN},
        "text to ~/.codex/AGENTS.override.md.",
    ),
    ("codex-cli", {"../AGENTS.md": RULE, "AGENTS.md": OWN}, "AGENTS.md exists, so add this text to it."),
    ("claude-code", {"claude.md": RULE, "CLAUDE.md": OWN}, "CLAUDE.md exists, so add this text to it."),
    ("claude-code", {".claude/rules/a.mdc": RULE, ".claude/rules/a.md": OWN}, "a.md exists, so add this text to it."),
    ("claude-code", {".claude/skill/ship/SKILL.md": SKILL, ".claude/skills/a/SKILL.md": OWN}, "Merge what is in"),
    ("claude-code", {"docs/a.md": RULE, "AGENTS.md": OWN}, "A new CLAUDE.md hides AGENTS.md"),
    ("claude-code", {"claude.md": RULE, "AGENTS.md": OWN}, "A new CLAUDE.md hides AGENTS.md"),
    ("copilot-cli", {"~/.claude/skills/ship/SKILL.md": SKILL}, "Link or copy it there."),
]
MISTAKES = [*UNDESCRIBED, *HARMLESS, *MISPLACED, *LISTED, *FRONT_MATTER, *HOOKS, *PLUGINS, *ASSUMED]
