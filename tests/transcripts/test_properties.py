"""Laws that hold for every reader."""

import contextlib
import json
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.base.errors import OutlastError
from outlast.transcripts import lines
from outlast.transcripts.events import Boundary, Message, ToolCall, ToolResult, Usage, text_of
from outlast.transcripts.reading import open_transcript
from tests.transcripts.samples import (
    JSONL,
    RECORDED,
    claude,
    events,
    records,
    sample_id,
    triggers,
    typed,
    write_records,
)

WHOLE_FILES = [
    *JSONL,
    RECORDED / "aider/history.md",
    RECORDED / "opencode/twice.json",
    RECORDED / "cline/basic.messages.json",
]
MARKERS = [
    "This session is being continued from a previous conversation that ran out of context.",
    "Another language model started to solve this problem",
    "**CONTEXT CHECKPOINT",
    "<state_snapshot>Nothing.</state_snapshot>",
    "Got it. Thanks for the additional context!",
    "Why is the Kafka topic compacted?",
    "/compact",
    '{"type":"system","subtype":"compact_boundary"}\n{"type":"compacted","payload":{"message":"x"}}',
    '{"type":"session.compaction_complete","data":{"success":true}}\n{"$rewindTo":"x"}',
    '"isCompactSummary":true,"toolUseResult":{},"content":[{"tool_use_id"',
]
PROMPT = re.compile(rb'"user|"message":\{"text"')
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("transcripts") / "session.jsonl"


def slots(value):
    """Every container and key in a JSON value."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from slots(item)


@given(st.sampled_from(WHOLE_FILES), st.floats(0, 1))
def test_no_truncation_crashes_a_reader_or_adds_a_boundary(scratch, path, share):
    content = path.read_bytes()
    scratch.write_bytes(content[: int(len(content) * share)])
    with contextlib.suppress(OutlastError):
        transcript = open_transcript(scratch)
        assert sum(isinstance(event, Boundary) for event in transcript.events()) <= len(triggers(path))
        assert transcript.skipped_lines <= 1


@given(st.sampled_from(JSONL), st.data())
def test_noise_is_counted_and_changes_nothing(scratch, path, data):
    listed = path.read_bytes().splitlines()
    noise = data.draw(st.lists(st.binary(max_size=20) | st.sampled_from(MARKERS).map(str.encode), max_size=5))
    for line in noise:
        listed.insert(data.draw(st.integers(1, len(listed))), b"!%b!" % line.replace(b"\n", b""))
    scratch.write_bytes(b"\n".join(listed) + b"\n")
    transcript = open_transcript(scratch)
    read = list(transcript.events())
    assert read == events(path)
    # Noise among rewound lines is never read.
    assert transcript.skipped_lines == len(noise) or path.stem == "rewind"


@pytest.mark.parametrize("path", [path for path in JSONL if path.stem != "rewind"], ids=sample_id)
@given(data=st.data())
def test_a_message_that_follows_a_half_written_line_is_recovered(scratch, path, data):
    listed = path.read_bytes().splitlines(keepends=True)
    said = [n for n, line in enumerate(listed) if n > 1 and PROMPT.search(line) and b"queue" not in line[:30]]
    number, broken = data.draw(st.sampled_from(said)), data.draw(st.sampled_from(listed))
    listed[number] = broken[: data.draw(st.integers(1, len(broken) - 1))] + listed[number]
    scratch.write_bytes(b"".join(listed))
    transcript = open_transcript(scratch, harness=path.parent.name)
    read = transcript.events(tool_output=False, usage=False)
    assert [event.text for event in read if isinstance(event, Message) and event.users_own] == typed(path)
    assert transcript.skipped_lines == 1


@pytest.mark.parametrize("path", [*JSONL, RECORDED / "aider/history.md"], ids=sample_id)
def test_crlf_reads_the_same_when_output_is_left_out(scratch, path):
    scratch.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for options in ({"file_output": False}, {"tool_output": False, "usage": False}):
        assert events(scratch, **options) == events(path, **options)


@pytest.mark.parametrize("path", JSONL, ids=sample_id)
@pytest.mark.parametrize("marker", MARKERS)
def test_quoted_markers_add_no_boundary(scratch, path, marker):
    listed = records(path)
    spoken = {event.text for event in events(path, (Message, ToolResult))}
    for container, key in slots(listed):
        if isinstance(container[key], str) and container[key] in spoken:
            container[key] = marker
    assert triggers(write_records(scratch, listed)) == triggers(path)


@pytest.mark.parametrize("path", JSONL, ids=sample_id)
@given(random=st.randoms(use_true_random=True), values=st.lists(JSON, min_size=1, max_size=4))
def test_values_of_other_types_crash_nothing(scratch, path, random, values):
    listed = records(path)
    for container, key in random.sample(list(slots(listed)), 40):
        container[key] = random.choice(values)
    transcript = open_transcript(write_records(scratch, listed), harness=path.parent.name)
    assert all(isinstance(fact, str) for fact in transcript.session[:-1])
    for event in transcript.events():
        if not isinstance(event, Usage):
            assert all(
                isinstance(text, str) for text in (event.texts() if isinstance(event, Boundary) else [text_of(event)])
            )


@pytest.mark.parametrize("path", JSONL, ids=sample_id)
def test_shortcuts_give_what_a_full_parse_gives(scratch, path):
    """Spaces after separators defeat every test on bytes."""
    assert events(write_records(scratch, records(path), (", ", ": "))) == events(path)
    assert events(path, Message, tool_output=False, usage=False) == events(path, Message)


@pytest.mark.parametrize("path", JSONL, ids=sample_id)
def test_leaving_out_file_output_leaves_out_nothing_else(path):
    whole = events(path)
    files = {event.id for event in whole if isinstance(event, ToolCall) and event.kind != "shell"}

    def rest(listed):
        return [event for event in listed if not (isinstance(event, ToolResult) and event.id in files)]

    assert rest(events(path, file_output=False)) == rest(whole)


@pytest.mark.parametrize("path", WHOLE_FILES, ids=sample_id)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_marks_and_line_ends_change_nothing(scratch, path, encoding):
    scratch.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert events(scratch, Message) == events(path, Message)


def test_latin_1_and_lone_surrogates(scratch):
    first = json.dumps(claude("user", "Déjà vu"), ensure_ascii=False).encode("latin-1")
    scratch.write_bytes(first + b"\n" + json.dumps(claude("user", "a\ud83d")).encode())
    assert typed(scratch) == ["Déjà vu", "a\ud83d"]


@given(st.lists(st.builds(range, st.integers(0, 12), st.integers(0, 12)), max_size=4))
def test_live_lines_are_those_in_no_range(scratch, abandoned):
    scratch.write_text("".join(f"{number}\n" for number in range(10)))
    live = [number for number in range(10) if not any(number in dead for dead in abandoned)]
    assert list(map(int, lines.live_lines(lines.read_lines(str(scratch)), abandoned))) == live


@pytest.mark.parametrize(
    "content",
    [b"", b"\n", b"hello\n", b'{"a": 1}\n', b"[1]\n", b'{\n"a": ', b"\x00\xff" * 99, b'{"a":' * 100_000],
    ids=len,
)
def test_an_unrecognised_file_is_an_error(tmp_path, content):
    (path := tmp_path / "odd.jsonl").write_bytes(content)
    with pytest.raises(OutlastError, match=r"odd\.jsonl: "):
        open_transcript(path)


@pytest.mark.parametrize("make", [lambda path: None, os.mkdir, getattr(os, "mkfifo", os.mkdir)])
def test_what_is_not_a_file_is_an_error(tmp_path, make):
    make(tmp_path / "odd")
    with pytest.raises(OutlastError, match="odd: "):
        open_transcript(tmp_path / "odd")


def test_a_line_over_the_limit_is_refused(scratch, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 1000)
    with pytest.raises(OutlastError, match="over the limit"):
        events(write_records(scratch, [claude("user", "Hi."), claude("user", "x" * 500_000)]))


def test_hooks_can_afford_the_readers():
    script = (
        "import sys; from outlast.transcripts.reading import open_transcript\n"
        "for path in sys.argv[1:]: list(open_transcript(path).events())\n"
        "print(*{'attr', 'cattrs', 'jsonschema', 'sqlite3'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, *JSONL], text=True).strip() == ""
