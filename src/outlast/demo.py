"""A small made-up project, held in memory, that shows each way of losing an instruction."""

from outlast.project.snapshot import Snapshot
from outlast.project.sources import InMemory

ROOT = "/srv/shop"

_CONVENTIONS = "".join(
    f"- Convention {n}: keep handlers small and name them for what they do.\n" for n in range(1, 491)
)
_CHECKLIST = "".join(f"{n}. Check that service {n} is healthy and note the result.\n" for n in range(1, 381))
_FILES = {
    "AGENTS.md": f"# Shop\nRun `make test` before committing.\n\n{_CONVENTIONS}\nNever push to main.\n",
    "CLAUDE.md": "@AGENTS.md\n",
    "GEMINI.md": "@AGENTS.md\n",
    "db/AGENTS.md": "Never edit an applied migration.\n",
    "db/migrate.py": "",
    "web/GEMINI.md": "Use design tokens, never raw colours.\n",
    "web/app.ts": "",
    ".claude/rules/api.md": '---\npaths: ["api/**"]\n---\nVersion every endpoint.\n',
    ".claude/skills/deploy/SKILL.md": (
        f"---\nname: deploy\ndescription: Deploy the shop.\n---\n{_CHECKLIST}\nNever deploy on a Friday.\n"
    ),
    ".cursor/rules/style.md": "Prefer small functions.\n",
    "api/orders.py": "",
}


def demo_snapshot() -> Snapshot:
    source = InMemory({f"{ROOT}/{name}": text.encode() for name, text in _FILES.items()})
    return Snapshot(source, ROOT, has_git=True, home=None)
