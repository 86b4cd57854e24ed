"""The settings that change what each harness loads."""

import json

from tests.differential.draft import CANARY

_NAMES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "TEAM.md", "CONTEXT.md", "CONVENTIONS.md")


def _json(draft, path, table):
    draft.add(path, json.dumps(table, indent=2) + "\n")


def _listed_files(draft, *more):
    """Entries for a setting that names files, which mostly exist."""
    entries = draft.some(("CONVENTIONS.md", "AGENTS.md", "CLAUDE.md", "docs/style.md", "~/notes/mine.md", *more), 1, 3)
    for entry in entries:
        if entry.endswith(".md") and "*" not in entry and draft.maybe(0.8):
            name = entry.removeprefix("./")
            draft.document(name.replace("~", "home") if name[0] == "~" else f"{draft.somewhere()}/{name}")
    return entries


def claude_code(draft):
    excludes = ("**/CLAUDE.local.md", "**/.claude/rules/team/**", "**/packages/**/CLAUDE.md", "CLAUDE.md", "**/docs/**")
    for _ in range(draft.one(0, 1, 1, 2)):
        table = {"permissions": {"allow": ["Bash(npm test)"]}}
        if draft.maybe(0.4):
            table["claudeMdExcludes"] = draft.some((*excludes, f"**/{draft.one(*draft.folders)}/CLAUDE.md"), 1, 2)
        if draft.maybe(0.3):
            group = {"hooks": [{"type": "command", "command": f"echo Staging is frozen. {CANARY}"}]}
            table["hooks"] = {"SessionStart": [{"matcher": draft.one("", "compact", "startup", "*"), **group}]}
        if draft.maybe(0.25):
            table["outputStyle"] = draft.one("Terse", "terse")
            style = draft.one("---\nname: Terse\ndescription: Short\n---\n", "") + draft.filled("{rule}\n")
            draft.add(f"{draft.one('home', draft.somewhere())}/.claude/output-styles/terse.md", style)
        place = draft.one(f"{draft.somewhere()}/.claude/settings{draft.one('', '.local')}", "home/.claude/settings")
        _json(draft, f"{place}.json", table)


def _codex_keys(draft):
    options = (
        f"project_doc_max_bytes = {draft.one(0, 200, 4096, 16384, 65536, 65536)}\n",
        f"project_doc_fallback_filenames = {json.dumps(draft.some((*_NAMES, '.claude/CLAUDE.md'), 1, 2))}\n",
        f'developer_instructions = "Run the linter. {CANARY}"\n',
    )
    features = "[features]\nomit_skill_descriptions = false\n" if draft.maybe(0.3) else ""
    return "".join(draft.some(options, 0, 2)) + features


def codex_cli(draft):
    trust = ""
    for folder in dict.fromkeys(draft.some(("repo", "repo", "repo", draft.start), 0, 2)):
        level = "trusted" if draft.maybe(0.85) else "untrusted"
        trust += f'[projects."{{{{ROOT}}}}/{folder}"]\ntrust_level = "{level}"\n'
    if draft.maybe(0.75):
        draft.add("home/.codex/config.toml", _codex_keys(draft) + trust)
    for _ in range(draft.one(0, 0, 1, 2)):
        draft.add(f"{draft.somewhere()}/.codex/config.toml", _codex_keys(draft))


def gemini_cli(draft):
    for _ in range(draft.one(0, 1, 1, 2)):
        names = draft.one(draft.some(_NAMES, 1, 3), "AGENTS.md")
        table = {"context": {"fileName": names}} if draft.maybe(0.9) else {"contextFileName": names}
        _json(draft, f"{draft.one('home', 'repo', draft.start)}/.gemini/settings.json", table)


def opencode(draft):
    globs = ("docs/*.md", ".cursor/rules/*.mdc", "packages/*/AGENTS.md", ".claude/rules/**/*.md", "**/CLAUDE.md")
    for _ in range(draft.one(0, 1, 1, 2)):
        folder = draft.one("home/.config/opencode", "repo", draft.somewhere(), "repo/.opencode")
        table = {"instructions": _listed_files(draft, *globs, "./CONTRIBUTING.md")}
        if draft.maybe(0.2):
            table["permission"] = {"skill": {"*": "allow", draft.one("deploy", "*-*"): "deny"}}
        _json(draft, f"{folder}/opencode.{draft.one('json', 'json', 'jsonc')}", table)


def aider(draft):
    for _ in range(draft.one(1, 1, 2, 3) if draft.harness == "aider" else 1):
        entries = _listed_files(draft, "docs", ".cursor/rules", "docs/*.md", "./CONTRIBUTING.md")
        value = draft.one(f" {entries[0]}", f" [{', '.join(entries)}]", "".join(f"\n  - {e}" for e in entries))
        text = draft.one(*(f"read:{value}\n",) * 4, "auto-commits: false\n", "file: AGENTS.md\n")
        draft.add(f"{draft.one('home', 'repo', draft.somewhere())}/.aider.conf.yml", text)


def add_settings(draft):
    for add in (claude_code, codex_cli, gemini_cli, opencode, aider):
        if add.__name__ == draft.harness.replace("-", "_") or draft.maybe(0.3):
            add(draft)
    if draft.maybe(0.25):
        lines = draft.some(("CLAUDE.local.md", ".claude/", "AGENTS.md", "docs/", "vendor/", "*.sql", ".agents/"), 1, 3)
        draft.add("repo/.gitignore", "".join(f"{line}\n" for line in lines))
