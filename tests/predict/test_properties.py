"""Laws that hold for any project."""

from itertools import pairwise

import attrs
from hypothesis import given
from hypothesis import strategies as st

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.predict.evaluate import predict
from outlast.predict.scenario import Scenario
from outlast.project.find import MAX_IGNORE_LINES
from tests.predict.support import located, predicted, snapshot_of

CATALOGUE = load_catalogue()
FOLDERS = ["", "app/", "app/db/", "web/"]
NAMES = [
    *("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md", "notes.md", ".clinerules/a.md"),
    *(".claude/rules/a.md", ".cursor/rules/a.mdc", ".github/instructions/a.instructions.md"),
    *(f"{tool}/skills/{name}/SKILL.md" for tool in (".claude", ".agents") for name in "abcdef"),
]
HEADS = ["", "\ufeff", "---\n---\n", "---\npaths: app/**\n---\n", "---\nglobs: **/*.py\n---\n", "---\na: [\n---\n"]
HEADS += [f"---\nname: {name}\ndescription: Use it.\n---\n" for name in "abc"]
LINES = [
    "A rule.\n",
    "Règle 🦦.\r\n",
    "@notes.md\n",
    "@../AGENTS.md\n",
    "\n<!-- note -->\n",
    "```\n",
    "é" * 9_000,
    "x" * 21_000,
]

texts = st.builds(
    lambda head, lines: head + "".join(lines), st.sampled_from(HEADS), st.lists(st.sampled_from(LINES), max_size=4)
)
layouts = st.dictionaries(
    st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(NAMES)), texts, max_size=10
).map(lambda files: files | {f"{folder}a.py": "pass\n" for folder in FOLDERS})
harnesses = st.sampled_from(CATALOGUE.harness_ids)
starts = st.sampled_from(FOLDERS).map(lambda folder: folder or ".")
sessions = st.just({}) | st.fixed_dictionaries(
    {
        "read": st.lists(st.sampled_from([f"{folder}a.py" for folder in FOLDERS])).map(tuple),
        "skills": st.lists(st.sampled_from("abcdef")).map(tuple),
    }
)


@given(harnesses, layouts, starts, sessions, st.randoms(use_true_random=True))
def test_the_order_of_records_changes_nothing(harness, files, start, session, random):
    records = random.sample(list(CATALOGUE.records.items()), len(CATALOGUE.records))
    shuffled = Catalogue(CATALOGUE.version, CATALOGUE.digest, dict(records), CATALOGUE.folder)
    expected = predicted(harness, files, start, **session)
    assert predicted(harness, files, start, catalogue=shuffled, **session) == expected


@given(harnesses, layouts, starts, sessions, st.sets(st.sampled_from(["README.md", "app/b.py", "lib/x/y.txt", ".env"])))
def test_unrelated_files_change_nothing(harness, files, start, session, unrelated):
    expected = predicted(harness, files, start, **session)
    assert predicted(harness, dict.fromkeys(unrelated, "@AGENTS.md") | files, start, **session) == expected


LOCKABLE = ["~/.claude/skills", "~/.claude/rules/a", "~/.codex/skills", "~/.copilot/hooks", "app/db", ".claude"]


def troubled_snapshot(files, locked):
    """With folders that cannot be listed, and ignore files too long to read whole."""
    long = dict.fromkeys([".geminiignore", ".aiderignore"], "\n" * (MAX_IGNORE_LINES + 1))
    snapshot = snapshot_of(files | long | {f"{folder}/a.md": "Rule." for folder in LOCKABLE})
    listing = snapshot.source.listing

    def refusing(folder):
        if folder in map(located, locked):
            raise PermissionError(13, "Permission denied")
        return listing(folder)

    snapshot.source.listing = refusing
    return snapshot


@given(st.lists(st.tuples(harnesses, starts), min_size=2, max_size=3), layouts, st.sets(st.sampled_from(LOCKABLE)))
def test_predictions_on_one_snapshot_are_independent(sessions, files, locked):
    shared = troubled_snapshot(files, locked)
    for scenario in (Scenario(*session) for session in sessions):
        assert predict(CATALOGUE, shared, scenario) == predict(CATALOGUE, troubled_snapshot(files, locked), scenario)


def test_a_locked_folder_is_reported_only_by_the_harness_that_searches_it():
    snapshot = troubled_snapshot({}, ["~/.claude/rules/a"])
    claude, codex = (predict(CATALOGUE, snapshot, Scenario(harness)) for harness in ("claude-code", "codex-cli"))
    assert [problem.file for problem in claude.problems] == [located("~/.claude/rules/a")]
    assert codex.problems == ()


@given(harnesses, layouts, starts, sessions)
def test_a_routes_spans_lie_in_the_file_and_never_overlap(harness, files, start, session):
    sizes = {located(name): len(text.encode()) for name, text in files.items()}
    routes = {}
    for span in predicted(harness, files, start, **session).spans:
        assert 0 <= span.bytes[0] <= span.bytes[1] <= sizes[span.file]
        routes.setdefault((span.file, span.route), []).append(span.bytes)
    assert all(a[1] <= b[0] for ranges in routes.values() for a, b in pairwise(sorted(ranges)))


@given(harnesses, layouts, starts, sessions)
def test_a_verdict_follows_from_presence(harness, files, start, session):
    for span in predicted(harness, files, start, **session).spans:
        assert span.present.compacted == (span.verdict == "survives")
        assert span.present.retouched == (span.verdict in ("survives", "returns"))
        assert span.reason if span.verdict in ("ignored", "dormant", "cut") else span.trigger
        assert set(span.records) <= CATALOGUE.records.keys()


@given(st.lists(texts, min_size=3, max_size=3), st.integers(0, 60_000))
def test_a_load_budget_is_filled_and_never_exceeded(chain, limit):
    files = {f"{folder}AGENTS.md": f"{text}Rule." for folder, text in zip(FOLDERS, chain, strict=False)}
    prediction = predicted("codex-cli", files | {"~/.codex/config.toml": f"project_doc_max_bytes = {limit}"}, "app/db")
    sent = sum(span.bytes[1] - span.bytes[0] for span in prediction.spans if span.present.start)
    assert sent == min(limit, sum(len(text.encode()) for text in files.values()))


@given(st.lists(st.integers(0, 30_000), max_size=9), st.booleans())
def test_compaction_budgets_are_never_exceeded(lengths, is_long):
    files = {
        f".claude/skills/s{n}/SKILL.md": "---\ndescription: a\n---\n" + "x" * length for n, length in enumerate(lengths)
    }
    skills = None if is_long else tuple(f"s{n}" for n in range(len(lengths)))
    spans = predicted("claude-code", files, skills=skills).spans
    kept = [span.bytes[1] - span.bytes[0] for span in spans if span.part == "body" and span.present.compacted]
    assert max(kept, default=0) <= 20_001
    assert sum(kept) <= 100_000


@given(harnesses, layouts, starts)
def test_a_byte_order_mark_and_crlf_in_plain_instructions_change_no_verdict(harness, files, start):
    plain = {name: "Rule.\n@notes.md\n" for name in files if name.endswith(("AGENTS.md", "CLAUDE.md", "notes.md"))}
    saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in plain.items()}
    sources = {name: text for name, text in files.items() if name.endswith(".py")}
    outcomes = [
        [attrs.evolve(s, bytes=(0, 0)) for s in predicted(harness, sources | each, start).spans]
        for each in (plain, saved)
    ]
    assert outcomes[0] == outcomes[1]
