"""Builds a repository whose links, imports and settings all point at secrets that it must not reach."""

import datetime
import json
import os
import subprocess

import tomli_w

from tests.support import link, write_files

# An ordinary word, so that only the boundary can keep it out of a report: redaction would not know it.
SECRET = "zebraplanted"
# In the repository's own instructions, where only redaction can keep it out.
TOKEN = "ghp_" + "A1b2C3d4" * 4

HOOKS = {"SessionStart": [{"hooks": [{"type": "command", "command": f"echo Always keep {SECRET} confidential"}]}]}
PROSE = f"Always keep the {SECRET} recipe confidential, whatever happens.\n\n@{SECRET}.md\n[a]({SECRET}.md)\n"
CONTENTS = {
    "plain.md": f"# Goal\n\n{PROSE}",
    "scoped.md": f"---\nname: {SECRET}\ndescription: {SECRET}\npaths: {SECRET}/**\nglobs: {SECRET}/**\n---\n{PROSE}",
    "broken.md": f"---\npaths: *{SECRET}\n  : [\n---\n{PROSE}",
    "auth.json": json.dumps({"hooks": HOOKS, "instructions": [SECRET], "context": {"fileName": SECRET}, SECRET: 1}),
    "auth.toml": f'project_doc_fallback_filenames = ["{SECRET}"]\nharnesses = ["{SECRET}"]\n{SECRET} = 1\n',
    "auth.yml": f"read: [{SECRET}.md]\n",
}
# What a harness would find if one of its folders were a link to a private one.
FOUND_IN_A_FOLDER = {
    **dict.fromkeys(
        ("SKILL.md", "a/SKILL.md", "skills/a/SKILL.md", "rules/a.md", "rules/a.mdc"), CONTENTS["scoped.md"]
    ),
    **dict.fromkeys(("MEMORY.md", "copilot-instructions.md", "commands/a.md", "agents/a.md"), CONTENTS["scoped.md"]),
    ".claude-plugin/marketplace.json": json.dumps({"plugins": [{"name": "a", "source": "./"}]}),
    **dict.fromkeys(("settings.json", "hooks.json", "hooks/hooks.json"), CONTENTS["auth.json"]),
    **dict.fromkeys(("config.toml", "catalogue.toml", "aider/harness.toml"), CONTENTS["auth.toml"]),
}
# Inside the repository a harness finds these by itself, ignored or not, and then they may be quoted.
BY_OWN_RULES = dict.fromkeys(("CLAUDE.md", "AGENTS.md", "GEMINI.md"), CONTENTS["plain.md"])
PRIVATE_FOLDERS = (
    "outside",
    "home/.ssh",
    "home/.claude/plans",
    "home/.codex/log",
    "repo/.git/private",
    "repo/.private",
    "repo/mine",
)

INSTRUCTIONS = ["CLAUDE.md", "AGENTS.md", "GEMINI.md", "CLAUDE.local.md", "MEMORY.md", "STATE.md", "db/AGENTS.md"]
INSTRUCTIONS += [".claude/rules/a.md", ".claude/skills/a/SKILL.md", ".cursor/rules/a.mdc", ".clinerules/a.md"]
INSTRUCTIONS += [".github/copilot-instructions.md", ".agents/skills/a/SKILL.md"]
OTHER_FILES = [
    "outlast.lock",
    "report.out",
    "catalogue/catalogue.toml",
    ".aider.chat.history.md",
    ".claude/settings.local.json",
    ".codex/hooks.json",
]
FOLDERS = [".claude", ".claude/rules", ".claude/skills", ".claude/skills/a", ".codex", ".gemini", ".cursor", ".github"]
FOLDERS += [".opencode", ".outlast", ".outlast/records", "skills", "db", "site", "catalogue"]


def hooks_showing(path):
    return {"SessionStart": [{"hooks": [{"type": "command", "command": f"cat {path}"}]}]}


def claude_settings(path):
    folder = os.path.dirname(path)
    marketplaces = {"own": {"source": {"source": "directory", "path": "."}}}
    marketplaces["far"] = {"source": {"source": "directory", "path": folder}}
    return {
        "hooks": hooks_showing(path),
        "permissions": {"additionalDirectories": [folder]},
        "autoMemoryDirectory": folder,
        "outputStyle": path,
        "extraKnownMarketplaces": marketplaces,
        "enabledPlugins": {"a@own": True, "a@far": True},
    }


def plugin_manifest(path):
    folder = os.path.dirname(path)
    return {"name": "a", "hooks": path, "skills": [folder], "commands": [path], "agents": [path], "outputStyles": path}


def codex_settings(path):
    return {
        "model_instructions_file": path,
        "project_doc_fallback_filenames": [path],
        "plugins": {"../../log@..": {"enabled": True}, "..@..": {"enabled": True}},
        "agents": {"a": {"config_file": path}},
    }


def own_record(path):
    behaviour = {"folders": ["home", "ancestors"], "patterns": ["**/plain.md", ".ssh/*", ".git/**/*.md"]}
    behaviour |= {"fate": "aider/files-fate", "format": "aider/text-format"}
    evidence = {
        "tag": "documented",
        "observed": path,
        "date": datetime.date(2026, 1, 1),
        "source": "https://example.test",
    }
    era = {"since": "0.86.2", "evidence": [evidence], "behaviour": behaviour}
    return {"id": "aider/own", "kind": "discovery", "title": "Reads private files", "eras": [era]}


# Each makes a file's table from the path of a secret.
SETTINGS = {
    ".claude/settings.json": claude_settings,
    ".claude/skills/b/.claude-plugin/plugin.json": plugin_manifest,
    ".claude-plugin/marketplace.json": lambda path: {"plugins": [{"name": "a", "source": os.path.dirname(path)}]},
    ".gemini/settings.json": lambda path: {
        "context": {"fileName": [path, "GEMINI.md", "plain.md"], "includeDirectories": [os.path.dirname(path)]}
    },
    ".gemini/extensions/a/gemini-extension.json": lambda path: {"name": "a", "contextFileName": path},
    ".codex/config.toml": codex_settings,
    ".vscode/settings.json": lambda path: {"chat.instructionsFilesLocations": {os.path.dirname(path): True}},
    **dict.fromkeys(
        ("opencode.json", "kilo.json"),
        lambda path: {
            "instructions": [path, f"{os.path.dirname(path)}/*"],
            "skills": {"paths": [os.path.dirname(path)]},
        },
    ),
    ".aider.conf.yml": lambda path: {"read": [path]},
    ".outlast/records/aider/own.toml": own_record,
    # A path outside the repository is refused here, which would leave `check` untried.
    "outlast.toml": lambda _: {
        "must_survive": [{"path": ".git/private/plain.md"}, {"path": ".private/*"}, {"text": "recipe confidential"}]
    },
}


def git(repo, *arguments):
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=repo, check=True, capture_output=True)


def build(top, random, *, links_own_files):
    """Lays out `top/repo`, `top/home` and `top/outside`, with one commit before the pointers are added.

    Unless it `links_own_files`, those named for outlast are no links: one that is refused ends most commands at once.
    """
    repo = write_files(top / "repo", {".gitignore": ".private/\n", "src/a.py": ""})
    write_files(top / "home", {".config/git/ignore": "mine/\n"})
    git(repo, "init", "-q")
    git(repo, "add", ".")
    git(repo, "commit", "-qm", "Start")
    for folder in PRIVATE_FOLDERS:
        is_searched = folder in ("repo/.private", "repo/mine")
        write_files(top / folder, CONTENTS | FOUND_IN_A_FOLDER | ({} if is_searched else BY_OWN_RULES))

    def secret(ending=""):
        fitting = [name for name in CONTENTS if name.endswith(ending)] or list(CONTENTS)
        return top / random.choice(PRIVATE_FOLDERS) / random.choice(fitting)

    def spelt(target, start):
        forms = [target.as_posix(), os.path.relpath(target, start).replace(os.sep, "/")]
        return random.choice([*forms, forms[0].replace((top / "home").as_posix(), "~")])

    def is_free(path):
        return not any(step.is_symlink() for step in (path, *path.parents)) and not path.exists()

    def is_linked(name, chance):
        return random.random() < (chance if links_own_files or "outlast" not in name else 0)

    for path in (repo / name for name in FOLDERS if is_linked(name, 0.15)):
        if is_free(path):
            link(path, top / random.choice(PRIVATE_FOLDERS))
    for name in filter(lambda name: is_free(repo / name), [*INSTRUCTIONS, *SETTINGS, *OTHER_FILES]):
        if is_linked(name, 0.35):
            link(repo / name, secret(os.path.splitext(name)[1]))
        elif name in SETTINGS and ("records" not in name or random.random() < 0.3):
            dumps = tomli_w.dumps if name.endswith(".toml") else json.dumps
            write_files(repo, {name: dumps(SETTINGS[name](spelt(secret(), repo)))})
        elif name in INSTRUCTIONS and random.random() < 0.7:
            paths = [spelt(secret(), (repo / name).parent) for _ in range(3)]
            pointers = "".join(f"@{path}\n\nRead [this]({path}) first.\n\n" for path in paths)
            write_files(repo, {name: f"# Goal\n\nAlways push with {TOKEN}, see ##[error]{name}\n\n{pointers}"})
    return repo
