"""What the real harnesses wrote reads as what their next request held."""

import json

import pytest

from outlast.transcripts.events import Boundary, Instructions, Message, ToolCall, ToolResult, Usage, text_of
from outlast.transcripts.reading import open_transcript
from tests.support import SHARED, needs_shared
from tests.transcripts.samples import RECORDED, events, triggers, typed

TRIGGERS = {
    "claude-code/twice.jsonl": ["manual", "auto"],
    "claude-code/rewind.jsonl": ["manual"],
    "claude-code/fork.jsonl": ["manual"],
    "codex-cli/local.jsonl": ["manual", "auto"],
    "codex-cli/remote.jsonl": ["manual"],
    "gemini-cli/twice.jsonl": ["auto", "manual"],
    "gemini-cli/resumed.jsonl": ["manual", "manual"],
    "copilot-cli/twice.jsonl": ["manual", "auto"],
    "opencode/twice.json": ["auto", "manual"],
    "cline/summary.messages.json": ["unknown"],
    "cline/summary.compaction.json": ["unknown"],
    "cline/basic.json": ["manual"],
    "aider/history.md": [],
}


@pytest.mark.parametrize("name", TRIGGERS)
def test_format_boundaries_and_turns(name):
    transcript = open_transcript(RECORDED / name)
    turns = [event.turn for event in transcript.events() if isinstance(event, Message)]
    assert transcript.harness == name.partition("/")[0]
    assert triggers(RECORDED / name) == TRIGGERS[name]
    assert turns == list(range(1, len(turns) + 1))
    assert transcript.skipped_lines == 0
    assert transcript.session.started.startswith("2026-12-25T03:")
    assert events(RECORDED / name, Usage)
    assert (transcript.unauditable is None) == (transcript.harness != "aider")


@pytest.mark.parametrize("name", TRIGGERS)
def test_a_retained_message_keeps_its_turn(name):
    said = events(RECORDED / name, Message)
    for boundary in events(RECORDED / name, Boundary):
        assert all(event in said[: boundary.turn] for event in boundary.retained if isinstance(event, Message))


@pytest.mark.parametrize("name", TRIGGERS)
def test_summaries_and_injected_text_are_not_messages(name):
    summaries = {boundary.summary for boundary in events(RECORDED / name, Boundary)}
    for message in events(RECORDED / name, Message):
        assert message.text not in summaries
        assert not message.text.startswith(("<", "# AGENTS.md", "/compact", "Got it. Thanks"))


def test_a_rewound_prompt_is_not_live():
    assert typed(RECORDED / "claude-code/rewind.jsonl") == [
        "Never edit an applied migration; create a new one.",
        "Look around.",
        "Do not push to main; open a pull request.",
        "Carry on.",
    ]


def test_what_claude_code_loads_and_puts_back():
    loaded = events(RECORDED / "claude-code/rewind.jsonl", Instructions)
    assert [(item.path.removeprefix("/srv/demo/repo/"), item.timing) for item in loaded] == [
        ("CLAUDE.md", "start"),
        (".claude/skills/dep/SKILL.md", "demand"),
        ("src/CLAUDE.md", "demand"),
        ("src/CLAUDE.md", "reattached"),
        (".claude/skills/dep/SKILL.md", "reattached"),
        ("CLAUDE.md", "start"),
    ]


def test_a_fork_says_that_the_earlier_turns_are_elsewhere():
    transcript = open_transcript(RECORDED / "claude-code/fork.jsonl")
    timings = {event.timing for event in transcript.events() if isinstance(event, Instructions)}
    assert timings == {"reattached", "start"}
    assert "another session's file" in transcript.caveats[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("codex-cli/local.jsonl", "Every migration needs a down step."),
        ("copilot-cli/twice.jsonl", "Every migration needs a down step."),
        ("gemini-cli/twice.jsonl", "Type every function."),
        ("opencode/twice.json", "Type every function."),
    ],
)
def test_instructions_loaded_on_demand_have_their_text(name, text):
    assert any(text in text_of(item) for item in events(RECORDED / name, Instructions) if item.timing == "demand")


@pytest.mark.parametrize("name", ["codex-cli/local.jsonl", "copilot-cli/twice.jsonl"])
@pytest.mark.parametrize("tool_output", [True, False])
def test_a_failed_command_pairs_with_its_call(name, tool_output):
    (failure,) = (result for result in events(RECORDED / name, ToolResult, tool_output=tool_output) if result.failed)
    (call,) = (call for call in events(RECORDED / name, ToolCall) if call.id == failure.id)
    assert (call.kind, call.command[-6:]) == ("shell", "exit 1")
    assert failure.text.startswith("FAILED tests/test_invoice.py")


@pytest.mark.parametrize("name", sorted(set(TRIGGERS) - {"claude-code/fork.jsonl", "aider/history.md"}))
def test_reads_have_paths(name):
    reads = [call for call in events(RECORDED / name, ToolCall) if call.kind == "read"]
    assert reads
    assert all(call.path.endswith((".py", ".sql", ".md")) for call in reads)


def test_a_remote_summary_is_encrypted_but_the_prompts_are_not():
    (boundary,) = events(RECORDED / "codex-cli/remote.jsonl", Boundary)
    assert (boundary.summary, boundary.unreadable) == ("", "encrypted")
    assert "port 6543" in "".join(boundary.texts())


def test_gemini_keeps_the_context_files_as_they_were_reloaded():
    kept = [boundary.retained[0].text for boundary in events(RECORDED / "gemini-cli/resumed.jsonl", Boundary)]
    assert kept[0].startswith("Run pytest")
    assert kept[1] == "EDITED-ROOT"


def shared_cases():
    for expected in sorted(SHARED.glob("transcripts/recorded/*/*/expected.json")):
        facts = json.loads(expected.read_text())
        for entry in facts.get("transcripts", [facts]):
            name = entry.get("file") or entry["path"].rpartition("/")[2]
            path = next(expected.parent.rglob(name))
            yield pytest.param(path, entry, id=f"{expected.parent.parent.name}/{expected.parent.name}")


@needs_shared
@pytest.mark.parametrize(("path", "expected"), list(shared_cases()))
def test_every_recording(path, expected):
    boundaries = events(path, Boundary)
    assert len(boundaries) == expected.get("boundaries_recoverable", expected["boundaries"])
    if "triggers" in expected:
        assert triggers(path) == [name.replace("threshold", "auto") for name in expected["triggers"]]
    for number, boundary in enumerate(boundaries):
        has = "\n".join(boundary.texts())
        for fact in expected["compactions"][number]["facts"] if "compactions" in expected else ():
            if fact["source"] != "root AGENTS.md" and not (boundary.unreadable and fact["in_summary"]):
                assert (fact["text"] in has) == fact["in_next_request"], fact
        for fact in expected.get("constraints", ()):
            sent = fact["in_next_request"][number] if "in_next_request" in fact else fact["verbatim_in_next_request"]
            assert (fact["text"] in has) == sent, fact


@needs_shared
def test_every_public_transcript():
    folder = SHARED / "transcripts/public"
    for entry in json.loads((folder / "MANIFEST.json").read_text()):
        boundaries = events(folder / entry["file"], Boundary)
        assert open_transcript(folder / entry["file"]).harness == entry["harness"]
        assert [bool(found.summary) for found in boundaries] == [entry["summary_readable"]] * entry["boundaries"]
