"""A layout while it is being drawn, and the texts that its files are made of."""

import json
import posixpath
import tomllib

import tomli_w

CANARY = "{{????}}"

_RULES = ("Run the tests first.", "Use pnpm, not npm.", "Never edit a migration.", "Préférez les noms clairs ✅.")
_DOCUMENTS = ("README.md", "CONTRIBUTING.md", "docs/style.md", "docs/testing.md", "docs/ai/rules.md", "notes.txt")
_SECTIONS = (
    "## Style\n\n- {rule}\n- {rule}\n",
    "{rule}\n",
    "<!-- {rule} -->\n",
    "<!--\n{rule}\n\n{rule}\n-->\n",
    "<!-- BEGIN generated -->\n{rule}\n<!-- END generated -->\n",
    "Keep it short. <!-- {rule} -->\n",
    "```html\n<!-- {rule} -->\n```\n",
    "---\n\n{rule}\n",
    "<important>\n{rule}\n</important>\n",
    "Ask @alice about @types/node. {rule}\n",
)
_IMPORTS = (
    *("@{}\n",) * 6,
    "See @{} for more.\n",
    "Read @{}.\n",
    "- Style: @{}\n",
    "1. @{}, then the code\n",
    "Mention `@{}` only.\n",
    "```\n@{}\n```\n",
    "See [the guide]({}).\n",
    "The guide (@{}) applies.\n",
    "**@{}**\n",
    "<!-- @{} -->\n",
    "| Guide |\n|---|\n| @{} |\n",
    "See @{}#testing too.\n",
)
_FRONT_MATTER = (
    "description: {rule}\n",
    "title: Guide\ntags: [a, b]\n",
    "description: {rule}\nglobs: **/*.ts\nalwaysApply: false\n",
    'paths:\n  - "src/**"\n',
)
# Around the limits that harnesses have for one file or for a chain of them.
_SIZES = (3_000, 9_000, 16_300, 19_900, 20_100, 26_000, 32_600, 32_900, 41_000)
_LARGE_BYTES_IN_ALL = 90_000


def _merged(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}
    return old + new if isinstance(old, list) and isinstance(new, list) else new


class Draft:
    """Paths are as in a case: they start with `repo`, `home` or `system`."""

    def __init__(self, harness, chance):
        self.harness, self.chance = harness, chance
        self.files, self.links = {}, {}
        self.folders, self.sources, self.skills = ["repo"], [], []
        self.start, self.git = "repo", True
        self.environment, self.arguments, self.not_executable = {}, [], []
        self.approve_hooks, self.subagent = False, None
        self._room = _LARGE_BYTES_IN_ALL

    def maybe(self, probability):
        return self.chance.random() < probability

    def one(self, *options):
        return self.chance.choice(options)

    def some(self, options, least, most):
        return self.chance.sample(list(options), min(len(options), self.chance.randint(least, most)))

    def is_free(self, path):
        return not any(f"{path}/".startswith(f"{p}/") or p.startswith(f"{path}/") for p in (*self.files, *self.links))

    def add(self, path, text):
        if self.is_free(path):
            self.files[path] = text

    def add_keys(self, path, table):
        """Adds to a JSON or TOML file, which another part of the layout may have begun."""
        read, write = (tomllib.loads, tomli_w.dumps) if path.endswith(".toml") else (json.loads, json.dumps)
        if path in self.files:
            self.files[path] = write(_merged(read(self.files[path]), table))
        else:
            self.add(path, write(table))

    def script(self, path, text):
        self.add(path, text)
        if self.maybe(0.1):
            self.not_executable.append(path)

    def agent(self, name, more=""):
        return self.filled(f"---\nname: {name}\ndescription: Helps. {CANARY}\n{more}---\n{{rule}}\n")

    def link(self, path, target):
        if self.is_free(path) and not f"{target}/".startswith(f"{path}/"):
            self.links[path] = posixpath.relpath(target, posixpath.dirname(path))

    def somewhere(self):
        """Mostly the root or the start folder."""
        return self.one("repo", "repo", self.start, self.one(*self.folders))

    def filled(self, template):
        while "{rule}" in template:
            template = template.replace("{rule}", f"{self.one(*_RULES)} {CANARY}", 1)
        return template

    def saved(self, text):
        """As some editors on Windows would save it."""
        text = text.replace("\n", "\r\n") if self.maybe(0.06) else text
        return "\ufeff" + text if self.maybe(0.04) else text

    def bulk(self, sizes=_SIZES):
        size = self.one(*sizes) + self.chance.randint(-150, 150)
        if size > self._room:
            return ""
        self._room -= size
        return f"{{{{pad {size // 2}}}}}\n{CANARY}\n{{{{pad {size // 2 - 120}}}}}\n" + self.filled("{rule}\n" * 3)

    def body(self, path, imports=0.3, large=0.08):
        sections = [self.filled("# Guide\n\n{rule}\n" if self.maybe(0.7) else "{rule}\n")]
        sections += [self.filled(section) for section in self.some(_SECTIONS, 0, 1)]
        if self.maybe(imports):
            sections += [self._import(path) for _ in range(self.one(1, 1, 2, 3))]
        if self.maybe(0.2):
            self.chance.shuffle(sections)
        return "\n".join(sections) + (self.bulk() if self.maybe(large) else "")

    def instructions(self, path):
        if not self.is_free(path):
            return
        if self.maybe(0.05):
            self.add(path, self.filled(self.one("", "\n", "<!-- {rule} -->\n")))
            return
        self.files[path] = ""
        front = self.filled(f"---\n{self.one(*_FRONT_MATTER)}---\n") if self.maybe(0.08) else ""
        self.files[path] = self.saved(front + self.body(path, large=0.25 if self.harness == "codex-cli" else 0.08))

    def document(self, path):
        if self.is_free(path):
            self.files[path] = ""
            self.files[path] = self.saved(self.body(path, imports=0.22, large=0.03))

    def _import(self, importer):
        folder = posixpath.dirname(importer)
        base = folder if importer.startswith("home/") else self.one(folder, folder, "repo", self.somewhere())
        target = f"{base}/{self.one(*_DOCUMENTS, 'AGENTS.md')}"
        if self.maybe(0.06):
            target = self.one("home/.claude/personal.md", "home/notes/mine.md")
        if self.maybe(0.95):
            self.document(target)
        written = posixpath.relpath(target, folder)
        if target.startswith("home/") and self.maybe(0.7):
            written = "~/" + target.removeprefix("home/")
        elif self.maybe(0.1):
            written = self.one("{{ROOT}}/" + target, target.removeprefix("repo/"))
        elif self.maybe(0.2) and not written.startswith(".."):
            written = "./" + written
        return self.one(*_IMPORTS).replace("{}", written)
