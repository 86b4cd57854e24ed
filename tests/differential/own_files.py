"""The files that only one of the opt-in harnesses reads, added to that harness's layouts alone."""

from typing import NamedTuple

from tests.differential.parts import SKILL_NAMES, add_rule, skill_text


class Names(NamedTuple):
    """Paths from a project folder or, after `~/`, from the home. `{}` in a rule is its topic."""

    instructions: tuple[str, ...]
    skills: tuple[str, ...]
    rules: tuple[str, ...] = ()


_NAMES = {
    "copilot-vscode": Names(
        (".github/copilot-instructions.md", "AGENTS.md", "~/.copilot/copilot-instructions.md"),
        (".github/skills", ".github/skills", "~/.copilot/skills"),
        (*(".github/instructions/{}.instructions.md",) * 3, ".github/instructions/team/{}.instructions.md"),
    ),
    "kilo": Names(
        ("AGENTS.md", ".kilocoderules", ".kilo/AGENTS.md", "~/.config/kilo/AGENTS.md"),
        (".kilo/skills", ".kilo/skills", ".kilocode/skills", "~/.kilo/skills", "~/.config/kilo/skills"),
        (".kilo/rules/{}.md", ".kilocode/rules/{}.md", ".kilocode/rules-code/{}.md", "~/.kilocode/rules/{}.md"),
    ),
    "kimi-code": Names(
        ("AGENTS.md", ".kimi-code/AGENTS.md", "~/.kimi-code/AGENTS.md"),
        (".kimi-code/skills", ".kimi-code/skills", "~/.kimi-code/skills"),
    ),
    "mistral-vibe": Names(
        ("AGENTS.md", ".vibe/AGENTS.md", "~/.vibe/AGENTS.md"), (".vibe/skills", ".vibe/skills", "~/.vibe/skills")
    ),
    "pi": Names(
        (".pi/APPEND_SYSTEM.md", ".pi/SYSTEM.md", "~/.pi/agent/AGENTS.md", "~/.pi/agent/APPEND_SYSTEM.md"),
        (".pi/skills", ".pi/skills", "~/.pi/agent/skills"),
    ),
}


def _placed(draft, name):
    return f"home/{name[2:]}" if name.startswith("~/") else f"{draft.somewhere()}/{name}"


def add_own_files(draft):
    names = _NAMES.get(draft.harness)
    if names is None:
        return
    for name in draft.some(names.instructions, 1, 3):
        draft.instructions(_placed(draft, name))
    for form in draft.some(names.rules, 1, 4):
        add_rule(draft, "home" if form.startswith("~/") else draft.somewhere(), form.removeprefix("~/"))
    for folder in draft.some(names.skills, 1, 3):
        name = draft.one(*SKILL_NAMES)
        path = f"{_placed(draft, folder)}/{name}/SKILL.md"
        draft.add(path, skill_text(draft, name, path))
        draft.skills.append(name)
