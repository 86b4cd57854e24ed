"""Past each stated limit, a command says what it left out, within a cap on memory and processor time."""

import json
import subprocess
import sys

import pytest

from tests.support import write_files
from tests.transcripts.samples import claude, write_records

resource = pytest.importorskip("resource")

MEGABYTE = 2**20
SKILL = "---\nname: a\ndescription: b\n---\nRule.\n"


def numbered(template, count):
    return [template.format(number) for number in range(count)]


def hooks(count):
    groups = [{"hooks": [{"type": "command", "command": command}]} for command in numbered("echo {}", count)]
    return json.dumps({"hooks": {"SessionStart": groups}})


EXCESSES = {
    "CLAUDE.md:1: is over 1,048,576 bytes, so its imports": lambda: {"CLAUDE.md": "@a.md " + "` " * 7 * MEGABYTE},
    "CLAUDE.md:1: is over 1,048,576 bytes, so its comments": lambda: {"CLAUDE.md": "<!-- -->\n\n" * MEGABYTE},
    "CLAUDE.md:1: has over 10,000 imports": lambda: {"CLAUDE.md": "".join(numbered("@{}.md\n", 10_001))},
    "CLAUDE.md:1: has over 1,000 comments": lambda: {"CLAUDE.md": "<!-- -->\n\nRule.\n\n" * 1001},
    ".aider.conf.yml:1: is over 1,048,576 bytes": lambda: {".aider.conf.yml": "read:\n" + "- a.md\n" * MEGABYTE},
    "opencode.json:1: has over 1,000 entries in `instructions`": lambda: {
        "opencode.json": json.dumps({"instructions": numbered("**/{}/*.md", 50_000)})
    },
    ".claude/settings.json:1: has over 1,000 hooks": lambda: {".claude/settings.json": hooks(10_000)},
    "were not evaluated: nested more than 100": lambda: {".codex/config.toml": "a." * 400_000},
    ".gitignore:1: has over 10,000 lines": lambda: {
        ".gitignore": "".join(numbered("name{}\n", 500_000)),
        "a/.claude/skills/a/SKILL.md": SKILL,
    },
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (512 * MEGABYTE, 512 * MEGABYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("warning", EXCESSES)
def test_an_excess_is_named_and_costs_little(tmp_path, warning):
    project = write_files(tmp_path / "project", {".git/HEAD": "", **EXCESSES[warning]()})
    command = [sys.executable, "-m", "outlast", "predict", project]
    done = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert warning in done.stderr


def test_why_refuses_words_that_are_everywhere(outlast, tmp_path):
    ran = outlast("why", "rule", write_files(tmp_path / "project", {"AGENTS.md": "Rule.\n" * 1001}))
    assert (ran.code, ran.err) == (2, "'rule' is in over 1,000 places. Give more words, or FILE:LINE.\n")


@pytest.mark.parametrize("word", ["ok,", "do,not,", "a-"])
def test_a_message_of_one_huge_word_costs_an_audit_little(tmp_path, word):
    text = word * (MEGABYTE // len(word))
    summary = claude("user", text, isCompactSummary=True)
    path = write_records(tmp_path / "session.jsonl", [claude("user", text), claude("assistant", text), summary])
    for command in ("audit-compact", "make"):
        done = subprocess.run([sys.executable, "-m", "outlast", command, path], preexec_fn=cap, capture_output=True)
        assert done.returncode == 0, done.stderr
