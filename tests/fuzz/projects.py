"""Fuzzes the parsers of instruction files, front matter, globs, hook commands and settings. It needs atheris.

usage: python -m tests.fuzz.projects TARGET [LIBFUZZER OPTIONS, such as -max_total_time=60]

Add what it finds to test_projects.py.
"""

import json
from typing import get_args

from tests.fuzz.driver import fuzz

RULE = b'---\npaths:\n  - "src/**/*.{ts,py}"\napplyTo: "[a-c]?/**"\nglobs: !a.md, \\*\n---\n<!-- c -->\n\n@a.md `@b`\n'
SKILL = b"---\nname: a\ndescription: >\n  Use: it\ndisable-model-invocation: false\n---\nRead @a.md\n"
HOOKS = b'"hooks": {"SessionStart": [{"matcher": "^(c.*|a)$", "hooks": [{"command": "[ -f m ] && cat a.md; echo"}]}]}'
# A file that an input can stand for, with a harness that reads it and a sound content.
FILES = [
    ("claude-code", ".claude/rules/a.md", RULE),
    ("claude-code", ".claude/skills/a/SKILL.md", SKILL),
    ("claude-code", ".claude/settings.json", b'{"claudeMdExcludes": ["**/a.md"], "outputStyle": "a", %s}' % HOOKS),
    ("claude-code", ".gitignore", b"/src/\n!*.md\n[a]?\\ \n"),
    ("codex-cli", "~/.codex/config.toml", b'project_doc_max_bytes = 9\n[projects."/top"]\ntrust_level = "trusted"\n'),
    ("codex-cli", ".agents/skills/a/SKILL.md", SKILL),
    ("gemini-cli", "GEMINI.md", b"@./a.md ``@b`` @~/c.md @/d.md\n"),
    ("gemini-cli", ".gemini/settings.json", b'{"context": {"fileName": ["a.md"]}, /* c */ %s}' % HOOKS),
    ("opencode", "opencode.json", b'{"instructions": ["**/*.{md,ts}", "~/a", "../b"],}'),
    ("copilot-cli", ".github/instructions/a.instructions.md", RULE),
    ("cursor", ".cursor/rules/a.mdc", RULE),
    ("cline", ".clinerules/a.md", RULE),
    ("aider", ".aider.conf.yml", b"read: [a.md, &x src, *x]\n"),
]
BESIDE = {"AGENTS.md": "Rule.\n", "a.md": "Rule.\n", "src/a.ts": "", "src/.claude/skills/b/SKILL.md": SKILL}


def project(data, _):
    from outlast.catalogue.loading import load_catalogue
    from outlast.findings.config import Config
    from outlast.findings.session import with_findings
    from outlast.predict.scenario import Scenario
    from outlast.predict.survey import survey
    from outlast.report.common.formats import View
    from outlast.report.predict import html as predict_html
    from outlast.report.predict import json as predict_json
    from outlast.report.predict import text as predict_text
    from tests.predict.support import snapshot_of

    harness, name, _ = FILES[sum(data[:1]) % len(FILES)]
    snapshot = snapshot_of({**BESIDE, name: data[1:]})
    found = survey(load_catalogue(), snapshot, [Scenario(harness, trusted=True)], chosen=True)
    for span in found.predictions[0].spans:
        assert 0 <= span.bytes[0] <= span.bytes[1] <= len(snapshot.content(span.file))
    result = with_findings(found, Config())
    assert predict_text.render(result, View(everything=True)).replace("\n", "").isprintable() or not data.isascii()
    assert "<script" not in predict_html.render(result, View())
    json.loads(predict_json.render(result, View()))


def markdown(data, _):
    from outlast.catalogue.kinds.content import FrontMatterDialect, ImportDialect
    from outlast.formats.front_matter import read_front_matter
    from outlast.formats.markdown import block_comments, find_imports

    for dialect in get_args(FrontMatterDialect):
        assert read_front_matter(data, dialect).end <= len(data)
    for dialect in get_args(ImportDialect):
        assert all(line >= 1 for _, line in find_imports(data.decode(errors="replace"), dialect))
    assert all(data[begin:end].startswith(b"<!--") for begin, end in block_comments(data))


def globs(data, _):
    from outlast.catalogue.kinds.content import GlobDialect
    from outlast.formats.globs import GlobTooLargeError, compile_globs, selects, split_globs
    from outlast.formats.shell import effects

    written, _, path = data.decode(errors="replace").partition("\n")
    effects(written)
    for dialect in get_args(GlobDialect):
        try:
            assert selects(compile_globs(split_globs(written), dialect), path, dialect) in (True, False)
        except GlobTooLargeError:
            return


TARGETS = {target.__name__: target for target in (project, markdown, globs)}


def seeds(name):
    if name == "project":
        return [bytes([number]) + content for number, (_, _, content) in enumerate(FILES)]
    return (
        [RULE, SKILL] if name == "markdown" else [b"!src/**/[a-c]?.{ts,\\*}\nsrc/ab.ts", b"cat 'a' && echo \"b\" > c"]
    )


if __name__ == "__main__":
    fuzz(__doc__, TARGETS, seeds)
