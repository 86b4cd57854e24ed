"""Instruction files, rules, skills and symlinks, as teams that use several harnesses keep them."""

import json
import posixpath

from tests.differential.draft import CANARY

_COMMON = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_RARE = (
    *("CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.override.md", ".github/copilot-instructions.md") * 3,
    *("agents.md", "claude.md", "Claude.md", "gemini.md", "AGENT.md", "CONTEXT.md", "CONVENTIONS.md", "TEAM.md"),
    *(".claude/AGENTS.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", ".cursorrules", ".clinerules"),
)
_IN_HOME = (
    *(".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", ".config/opencode/AGENTS.md") * 2,
    *(".copilot/copilot-instructions.md", ".agents/AGENTS.md", ".codex/AGENTS.override.md", ".claude/AGENTS.md"),
)
_RULE_FILES = {
    "claude-code": (".claude/rules/{}.md",) * 3 + (".claude/rules/team/{}.md",),
    "copilot-cli": (".github/instructions/{}.instructions.md",) * 3 + (".github/instructions/team/{}.instructions.md",),
    "cline": (".clinerules/{}.md", ".clinerules/{}.md", ".cline/rules/{}.md", ".clinerules/workflows/{}.md"),
    "cursor": (".cursor/rules/{}.mdc",),
}
_HOME_RULES = (".claude/rules/{}.md", ".copilot/instructions/{}.instructions.md", "Documents/Cline/Rules/{}.md")
_SKILL_FOLDERS = {
    "claude-code": ".claude/skills",
    "codex-cli": ".codex/skills",
    "gemini-cli": ".gemini/skills",
    "opencode": ".opencode/skills",
    "copilot-cli": ".github/skills",
    "cline": ".cline/skills",
}
_HOME_SKILLS = {**_SKILL_FOLDERS, "opencode": ".config/opencode/skills", "copilot-cli": ".copilot/skills"}
_TOPICS = ("testing", "api", "style", "security", "db", "frontend", "git")
SKILL_NAMES = ("deploy", "release-notes", "triage", "migrate-db", "pdf-tools", "fix-issue")
_DESCRIPTIONS = (
    *("description: Use for this work. §\n",) * 6,
    'description: "Use when: the user asks. §"\n',
    "description: Use when: the user asks. §\n",
    "description: >\n  Use for this work.\n  §\n",
    "description: |\n  Use for this work.\n  Triggers: a, b. §\n",
    "description: Use for this work,\n  and for more. §\n",
    "description: § {{words 1100}}§\n",
    "description: § {{words 1600}}§\n",
    "",
)
_SKILL_KEYS = (
    *("",) * 8,
    "allowed-tools: Read, Grep\n",
    "license: MIT\nmetadata:\n  version: 1.0\n  short-description: Brief §\n",
    "argument-hint: [issue-number]\n",
    "argument-hint: [file] [format]\n",
    "disable-model-invocation: true\n",
    "user-invocable: false\n",
    "when_to_use: When asked. §\n",
    'paths: ["**/*.py"]\n',
)


def add_instructions(draft):
    for folder in draft.folders:
        often = 0.6 if folder in ("repo", draft.start) else 0.35
        names = [name for name in _COMMON if draft.maybe(often)] + draft.some(_RARE, 0, 2 if often > 0.5 else 1)
        if len(names) > 1 and draft.maybe(0.3):
            _share(draft, *(f"{folder}/{name}" for name in draft.some(names, 2, 2)))
        for name in names:
            draft.instructions(f"{folder}/{name}")
    for name in draft.some(_IN_HOME, 0, 4):
        draft.instructions(f"home/{name}")
    if draft.maybe(0.1):
        draft.add(draft.one(*_COMMON), draft.filled("Above the repository. {rule}\n"))
    if draft.maybe(0.1):
        shared = f"{draft.one('repo/docs', 'repo/.ai', 'home/dotfiles')}/shared.md"
        draft.document(shared)
        draft.link(f"{draft.somewhere()}/{draft.one(*_COMMON)}", shared)


def _share(draft, follower, original):
    """One text for two harnesses: by a link, an import or a copy."""
    draft.instructions(original)
    if draft.maybe(0.5):
        draft.link(follower, original)
    else:
        reference = posixpath.relpath(original, posixpath.dirname(follower))
        draft.add(follower, f"@{reference}\n" + draft.one("", draft.filled("\n{rule}\n")))


def _glob(draft, folder):
    source = draft.one(*draft.sources)
    path = posixpath.relpath(source, folder if source.startswith(f"{folder}/") else "repo")
    parent, ending = posixpath.dirname(path) or "src", path.rpartition(".")[2]
    return draft.one(
        *(f"{parent}/**", f"{parent}/**/*.{ending}", f"**/*.{ending}") * 3,
        *(f"*.{ending}", f"{parent}/*", f"{parent}/*.{ending}", f"{parent}/**/*", f"{parent}/", parent, path),
        *(f"**/{posixpath.basename(parent)}/**", f"./{parent}/**", "**/*.{ts,tsx}", "**/*.test.*", "**", "**/*"),
    )


def _scope(draft, folder, key):
    globs = [_glob(draft, folder) for _ in range(draft.one(1, 1, 2))]
    return f"{key}:" + draft.one(
        *("\n" + "".join(f'  - "{glob}"\n' for glob in globs),) * 3,
        *(f' "{draft.one(",", ", ").join(globs)}"\n',) * 2,
        "\n" + "".join(f"  - {glob}\n" for glob in globs),
        f" {json.dumps(globs)}\n",
        f" {', '.join(globs)}\n",
        f" '{globs[0]}'\n",
    )


def add_rule(draft, folder, form):
    path = f"{folder}/{form.format(draft.one(*_TOPICS))}"
    if draft.maybe(0.06):
        shared = f"{draft.one('repo/docs', 'repo/.ai/rules', 'home/dotfiles')}/{draft.one(*_TOPICS)}.md"
        draft.link(path, shared)
        path = shared
    own = "applyTo" if "instructions" in form else "globs" if "cursor" in form else "paths"
    keys = [own if draft.maybe(0.85) else draft.one("paths", "globs", "applyTo")] if draft.maybe(0.7) else []
    front = "".join(_scope(draft, folder, key) for key in keys)
    if draft.maybe(0.3):
        front = draft.filled(draft.one("description: {rule}\n", "description: {rule}\nalwaysApply: true\n")) + front
    draft.add(path, draft.saved((f"---\n{front}---\n" if front else "") + draft.body(path, imports=0.1, large=0.03)))


def add_rules(draft):
    every = [form for forms in _RULE_FILES.values() for form in forms]
    own = _RULE_FILES.get(draft.harness, ()) + (_RULE_FILES["claude-code"] if draft.harness == "copilot-cli" else ())
    for form in draft.some(own * 2, 1, 7) + draft.some(every, 0, 3):
        add_rule(draft, draft.somewhere(), form)
    for form in draft.some(_HOME_RULES, 0, 2):
        add_rule(draft, "home", form)


def skill_text(draft, name, path, *, named=True):
    title = draft.one(*(f"name: {name}\n",) * 12, f"name: my-{name}\n", f"name: {name.title()} Helper\n", "")
    front = ((title if named else "") + draft.one(*_DESCRIPTIONS) + draft.one(*_SKILL_KEYS)).replace("§", CANARY)
    body = draft.body(path, imports=0.08, large=0)
    body += draft.bulk((9_000, 19_800, 20_000, 26_000)) if draft.maybe(0.15) else ""
    return draft.saved((f"---\n{front}---\n\n" if draft.maybe(0.95 if named else 0.6) else "") + body)


def add_skills(draft):
    if draft.maybe(0.12):
        draft.link(*draft.some(("repo/.claude/skills", "repo/.agents/skills"), 2, 2))
    for _ in range(draft.chance.randint(0, 6)):
        name, top = draft.one(*SKILL_NAMES), "home" if draft.maybe(0.2) else draft.somewhere()
        known = _HOME_SKILLS if top == "home" else _SKILL_FOLDERS
        own = known.get(draft.harness, ".agents/skills")
        folder = draft.one(own, own, own, ".agents/skills", ".claude/skills", draft.one(*known.values()))
        place = f"{top}/{folder}/{'team/' if draft.maybe(0.06) else ''}{name}"
        if draft.maybe(0.08):
            draft.link(place, f"repo/skills/{name}")
            place = f"repo/skills/{name}"
        path = f"{place}/{'skill.md' if draft.maybe(0.03) else 'SKILL.md'}"
        draft.add(path, skill_text(draft, name, path))
        if draft.maybe(0.15):
            draft.add(f"{place}/reference.md", draft.filled("{rule}\n"))
        draft.skills.append(name)
    for kind in draft.some(("commands", "commands/ops", "agents"), 0, 1):
        name = draft.one(*SKILL_NAMES)
        path = f"{draft.one('home', 'repo', draft.somewhere())}/.claude/{kind}/{name}.md"
        draft.add(path, skill_text(draft, name, path, named=kind == "agents"))
        draft.skills += {"commands": [name], "commands/ops": [f"ops:{name}"]}.get(kind, [])
