"""Laws of `fix`, `--since` and the drift detector, for any repository."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outlast.catalogue.loading import load_catalogue
from outlast.findings.check import check
from outlast.findings.config import Config, MustSurvive
from outlast.findings.model import without_notes
from outlast.findings.repository import CheckSettings, RepositoryPredictions
from outlast.findings.worse import made_worse
from outlast.fix.plan import plan_fix
from outlast.fix.regressions import unchanged_ends
from outlast.predict.evaluate import predict
from outlast.predict.results import presence_at
from outlast.predict.scenario import Scenario
from outlast.project import paths
from tests.predict.support import ROOT, located, snapshot_of

CATALOGUE = load_catalogue()
STARTS = (".", "db")
NAMES = [
    *("AGENTS.md", "CLAUDE.md", "GEMINI.md", "db/AGENTS.md", "db/CLAUDE.md", "db/GEMINI.md", "AGENTS.override.md"),
    *(".claude/CLAUDE.md", ".claude/rules/a.md", ".claude/rules/b.mdc", ".cursor/rules/a.mdc", ".cursor/rules/b.md"),
    *(".github/instructions/a.instructions.md", ".github/instructions/b.md", ".claude/skills/a/skill.md"),
    *("AGENT.md", ".claude/skills/b.md", ".claude/skills/c/SKILL.md", ".cursor/c.mdc"),
]
HEADS = ["", "", "\ufeff", *(f"---\n{key}\n---\n" for key in ("paths: db/**", "globs: ./db/**", "applyTo: db/**"))]
BODIES = [
    "",
    "",
    "@AGENTS.md\n",
    "@../AGENTS.md\n",
    "```\n",
    "\n<!-- Keep this. -->\n\n",
    "Keep this.\n",
    "x" * 20_000 + "\n",
]
SETTINGS = {
    ".gemini/settings.json": ['{"context": {"fileName": "CLAUDE.md"}}', "{}"],
    ".codex/config.toml": ["project_doc_max_bytes = 30\n", "[tui]\n"],
    "db/.codex/config.toml": ["project_doc_max_bytes = 90\n"],
    ".aider.conf.yml": ["read: CLAUDE.md\n", "# Ours."],
}
UNREACHED = ("hidden-file", "no-instructions", "unloaded-file", "coverage-gap")
REMOVED_BY = {
    **dict.fromkeys(("import", "list", "link"), UNREACHED),
    "rename": ("misnamed-file", "unloaded-file"),
    "key": ("foreign-key",),
    "glob": ("glob-matches-nothing",),
    "unscope": ("lost-at-compaction",),
    "budget": (),
}
MARK = re.compile(rb"Rule \d+ [a-z]+\.")


@st.composite
def layouts(draw):
    """Each file starts and ends with a rule that no other has."""
    files = {"db/a.sql": "select 1;\n"}
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=6, unique=True)):
        number, head, body = NAMES.index(name), draw(st.sampled_from(HEADS)), draw(st.sampled_from(BODIES))
        text = f"{head}Rule {number} first.\n{body}Rule {number} last."
        files[name] = text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    chosen = draw(st.fixed_dictionaries({}, optional={name: st.sampled_from(each) for name, each in SETTINGS.items()}))
    return {name: text.encode() for name, text in (files | chosen).items()}


@st.composite
def teams(draw):
    ids = draw(st.lists(st.sampled_from(CATALOGUE.harness_ids), min_size=1, max_size=3, unique=True))
    required = draw(st.lists(st.sampled_from(["db", ".*/rules", ".github"]), max_size=2, unique=True))
    texts = [MustSurvive(text="Keep this")] * draw(st.booleans())
    config = Config(must_survive=(*(MustSurvive(path=path) for path in required), *texts))
    return CheckSettings(CATALOGUE, config, tuple(f"{each}@{CATALOGUE.release(each).version}" for each in ids))


def snapshot_with(files):
    """A value that is text, not bytes, is a symlink's target."""
    links = {name: target for name, target in files.items() if isinstance(target, str)}
    return snapshot_of({name: data for name, data in files.items() if name not in links}, links, home=None)


def predicted(team, files):
    return RepositoryPredictions(team, snapshot_with(files))


def presences(team, files):
    """Each harness, start folder, rule and moment at which the rule is in the request."""
    snapshot, found = snapshot_with(files), set()
    for harness, start in ((harness, start) for harness in team.harnesses for start in STARTS):
        spans = predict(CATALOGUE, snapshot, Scenario(harness, start, trusted=True)).by_file()
        for name, data in files.items():
            for mark in MARK.finditer(data) if isinstance(data, bytes) else ():
                present = presence_at(spans.get(located(name), ()), mark.end() - 1)
                found |= {(harness, start, mark[0], moment) for moment, is_there in enumerate(present) if is_there}
    return found


def applied(files, changes):
    moved = {paths.relative(change.origin, ROOT) for change in changes}
    kept = {name: data for name, data in files.items() if name not in moved}
    return kept | {paths.relative(c.path, ROOT): c.after.decode() if c.is_link else c.after for c in changes}


def prose(data):
    body = data.decode("utf-8-sig").rpartition("---")[2]
    return [line for line in body.splitlines() if line and not line.startswith("@")]


@given(teams(), layouts())
@pytest.mark.slow
def test_after_a_fix_nothing_is_worse_no_instruction_is_changed_and_a_second_fix_is_empty(team, files):
    plan = plan_fix(predicted(team, files))
    changes = plan.changes
    assert len(set(plan.repairs)) == len(plan.repairs)
    fixed = applied(files, changes)
    has_own_start = any(name.startswith("db/") and name.endswith(".md") for name in files)
    lost = presences(team, files) - presences(team, fixed) if changes else set()
    assert {each for each in lost if has_own_start or each[1] == "."} == set()
    for change in changes:
        if change.before is not None and paths.relative(change.origin, ROOT) in NAMES:
            assert prose(change.after) == prose(change.before)
    assert plan_fix(predicted(team, fixed)).changes == ()


@settings(max_examples=settings().max_examples // 3)
@given(teams(), layouts())
def test_a_remedy_that_is_applied_removes_its_finding(team, files):
    plan = plan_fix(predicted(team, files), narrow=True)
    fixed = predicted(team, applied(files, plan.changes))
    left = {(each.rule.id, each.harness, each.file) for each in without_notes(check(fixed).findings)}
    for repair in plan.repairs:
        harness = repair.harness.partition("@")[0]
        assert left.isdisjoint((rule, harness, repair.file) for rule in REMOVED_BY[repair.kind])


@settings(max_examples=settings().max_examples // 3)
@given(teams(), layouts())
def test_a_change_to_no_instruction_makes_nothing_worse(team, files):
    before, now = (check(predicted(team, each)) for each in (files, files | {"db/b.sql": b"", "README.md": b"@a.md"}))
    assert list(made_worse(before, now)) == []


TEXTS = st.lists(st.sampled_from([b"a\n", b"b\n", b"a", b"\r\n"]), max_size=6).map(b"".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_the_unchanged_ends_are_all_the_whole_lines_that_two_texts_share_there(top, removed, added, end):
    old, new = top + removed + end, top + added + b"new\n" + end
    olds, news = old.splitlines(keepends=True), new.splitlines(keepends=True)
    tail, head = [], []
    for shared, at in ((tail, -1), (head, 0)):
        while olds and olds[at] == news[at]:
            shared.append(olds.pop(at))
            news.pop(at)
    assert unchanged_ends(old, new) == (len(b"".join(head)), len(b"".join(tail)))


WORDS = st.sampled_from(["always", "never", "run", "the", "tests", "before", "a", "commit", "é", "`make`", "2"])
SENTENCES = st.lists(st.lists(WORDS, min_size=1, max_size=9), min_size=1, max_size=5)


@given(SENTENCES, st.sampled_from(["- ", "* ", "1. ", ""]), st.sampled_from([" ", "\n  ", "\r\n  "]))
def test_copies_that_differ_only_in_order_and_layout_have_not_drifted(sentences, bullet, space):
    original = "".join(f"- {' '.join(words)}.\n" for words in sentences)
    copy = "".join(f"{bullet}{space.join(words)}\n\n" for words in reversed(sentences))
    team = CheckSettings(CATALOGUE, Config(), ("codex-cli", "gemini-cli"))
    assert check(predicted(team, {"AGENTS.md": original.encode(), "GEMINI.md": copy.encode()})).findings == ()


PROSE = st.lists(
    st.text(st.characters(categories=("Ll", "Lu", "Nd"), max_codepoint=0x52F), min_size=1), min_size=1, max_size=4
)


@given(PROSE, st.sampled_from(["NFC", "NFD"]), st.sampled_from(["NFC", "NFD"]), st.sampled_from(["", "x", "0"]))
def test_required_text_matches_whole_words_in_any_unicode_form(words, asked_form, written_form, glued):
    written = unicodedata.normalize(written_form, f"**{glued}{', '.join(words)}{glued}**")
    config = Config(must_survive=(MustSurvive(text=unicodedata.normalize(asked_form, " ".join(words))),))
    found = check(predicted(CheckSettings(CATALOGUE, config, ("codex-cli",)), {"AGENTS.md": written.encode()})).findings
    assert [each.rule.id for each in found] == ["must-survive-missing"] * bool(glued)
