"""Builds a repository whose links, imports and settings all point at secrets that it must not reach."""

import json
import os
import subprocess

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
    **dict.fromkeys(("CLAUDE.md", "AGENTS.md", "copilot-instructions.md"), CONTENTS["plain.md"]),
    **dict.fromkeys(("settings.json", "hooks.json"), CONTENTS["auth.json"]),
    "config.toml": CONTENTS["auth.toml"],
}
PRIVATE_FOLDERS = (
    "outside",
    "home/.ssh",
    "home/.claude/plans",
    "home/.codex/log",
    "repo/.git/private",
    "repo/.private",
)

INSTRUCTIONS = ["CLAUDE.md", "AGENTS.md", "GEMINI.md", "CLAUDE.local.md", "MEMORY.md", "STATE.md", "db/AGENTS.md"]
INSTRUCTIONS += [".claude/rules/a.md", ".claude/skills/a/SKILL.md", ".cursor/rules/a.mdc", ".clinerules/a.md"]
INSTRUCTIONS += [".github/copilot-instructions.md", ".agents/skills/a/SKILL.md"]
OTHER_FILES = [
    "outlast.lock",
    "report.out",
    ".aider.chat.history.md",
    ".claude/settings.local.json",
    ".codex/hooks.json",
]
FOLDERS = [".claude", ".claude/rules", ".claude/skills", ".claude/skills/a", ".codex", ".gemini", ".cursor", ".github"]
FOLDERS += [".opencode", ".outlast", "skills", "db"]


def claude_settings(path):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"cat {path}"}]}]}
    return json.dumps({"hooks": hooks})


SETTINGS = {
    ".claude/settings.json": claude_settings,
    ".gemini/settings.json": lambda path: json.dumps(
        {"context": {"fileName": [path, "GEMINI.md", "plain.md"], "includeDirectories": [os.path.dirname(path)]}}
    ),
    ".codex/config.toml": lambda path: (
        f"model_instructions_file = '{path}'\nproject_doc_fallback_filenames = ['{path}']"
    ),
    "opencode.json": lambda path: json.dumps({"instructions": [path, f"{os.path.dirname(path)}/*"]}),
    ".aider.conf.yml": lambda path: f"read: ['{path}']\n",
    "outlast.toml": lambda path: f"[[must_survive]]\npath = '{path}'\n[[must_survive]]\ntext = 'recipe confidential'\n",
}


def git(repo, *arguments):
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=repo, check=True, capture_output=True)


def build(top, random):
    """Lays out `top/repo`, `top/home` and `top/outside`, with one commit before the pointers are added."""
    repo = write_files(top / "repo", {".gitignore": ".private/\n", "src/a.py": ""})
    git(repo, "init", "-q")
    git(repo, "add", ".")
    git(repo, "commit", "-qm", "Start")
    for folder in PRIVATE_FOLDERS:
        write_files(top / folder, CONTENTS | FOUND_IN_A_FOLDER)

    def secret(ending=""):
        fitting = [name for name in CONTENTS if name.endswith(ending)] or list(CONTENTS)
        return top / random.choice(PRIVATE_FOLDERS) / random.choice(fitting)

    def spelt(target, start):
        forms = [target.as_posix(), os.path.relpath(target, start).replace(os.sep, "/")]
        return random.choice([*forms, forms[0].replace((top / "home").as_posix(), "~")])

    def is_free(path):
        return not any(step.is_symlink() for step in (path, *path.parents)) and not path.exists()

    for path in (repo / name for name in FOLDERS if random.random() < 0.15):
        if is_free(path):
            link(path, top / random.choice(PRIVATE_FOLDERS))
    for name in filter(lambda name: is_free(repo / name), [*INSTRUCTIONS, *SETTINGS, *OTHER_FILES]):
        if random.random() < (0.15 if name.startswith("outlast.") else 0.4):
            link(repo / name, secret(os.path.splitext(name)[1]))
        elif name in SETTINGS:
            write_files(repo, {name: SETTINGS[name](spelt(secret(), repo))})
        elif name in INSTRUCTIONS and random.random() < 0.7:
            paths = [spelt(secret(), (repo / name).parent) for _ in range(3)]
            pointers = "".join(f"@{path}\n\nRead [this]({path}) first.\n\n" for path in paths)
            write_files(repo, {name: f"# Goal\n\nAlways push with {TOKEN}, see ##[error]{name}\n\n{pointers}"})
    return repo
