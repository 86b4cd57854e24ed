from tests.support import valid_document


def test_every_harness_has_its_trigger_mechanism_controls_and_anchors(outlast):
    harnesses = valid_document(outlast("compact-matrix", "--format", "json").out)["harnesses"]
    assert len(harnesses) == 8
    for harness in harnesses:
        topics = {fact["topic"] for fact in harness["facts"]}
        assert topics >= {"trigger", "mechanism", "controls", "anchors", "instructions", "user-messages"}


def test_cursor_says_that_it_was_never_measured(outlast):
    out = outlast("compact-matrix", "--harness", "cursor").out
    assert "never run" in out
    assert "[measured" not in out


def test_out_writes_markdown_and_the_line_that_scripts_match(outlast, tmp_path):
    file = tmp_path / "matrix.md"
    assert outlast("compact-matrix", "--out", file).out == f"Wrote {file} (8 harnesses)\n"
    assert file.read_text().startswith("# Compaction Semantics Matrix\n")


def test_compare_goes_topic_by_topic(outlast):
    out = outlast("compact-matrix", "--compare", "codex-cli", "gemini-cli").out
    trigger = out.partition("\nTrigger\n")[2].partition("\n\n")[0]
    assert "At 90% of the window" in trigger
    assert "At half the window" in trigger
    assert "Claude Code" not in out


def test_an_unknown_id_exits_2(outlast):
    assert outlast("compact-matrix", "--compare", "aider", "nope").code == 2
