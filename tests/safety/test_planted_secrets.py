"""Whatever a repository points at, no command prints a secret, copies one in, or changes anything outside."""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.cli.main import COMMANDS, build_parser, main
from outlast.predict.context.harness import HarnessContext
from outlast.predict.scenario import Scenario
from outlast.probe.repository.copying import Copy, confined_snapshot
from tests.safety.hostile import PRIVATE_FOLDERS, SECRET, TOKEN, build
from tests.transcripts.samples import chained, claude, write_records

SESSION = "../session.jsonl"
# Each is run in every format. Those that write come last, so that the others see the repository as it was built.
COMMAND_LINES = [
    "predict --all --read db/a.sql --skill a",
    "predict --all --trust yes --subagent a --harness claude-code --harness codex-cli",
    "why confidential --all",
    "why confidential --all --trust yes",
    "why CLAUDE.md --all",
    "why .claude/rules/a.md --all",
    "check --all",
    "check --all --since HEAD",
    "fix --harness claude-code --harness codex-cli --harness gemini-cli --harness aider",
    "compact-matrix --harness aider --out report.out",
    "catalogue show aider",
    "catalogue diff --all --harness aider",
    "list",
    "audit-compact --all .aider.chat.history.md",
    f"audit-compact --all {SESSION}",
    f"ready --all {SESSION}",
    f"make {SESSION} --to codex",
    "snapshot -o snapshot.json",
    f"audit --snapshot snapshot.json {SESSION}",
    "hook-status",
    f"state {SESSION}",
    "fix --write --harness claude-code --harness codex-cli --harness gemini-cli --harness aider",
    "hook-install restore --project --harness claude-code",
    "hook-install restore --project --harness codex-cli",
    "hook-install restore --project --harness opencode",
    "hook-install restore --project --harness aider",
    "hook-uninstall restore --project --harness claude-code",
    "catalogue export --site site",
    "catalogue new aider/mine --kind note --project",
    "catalogue new aider/mine --kind note --catalogue catalogue",
    "catalogue lint --fix catalogue",
    "catalogue stamp --catalogue catalogue",
    "catalogue pin --vendor --harness aider",
]
HOOKS = [f"outlast.hooks {action} claude-code" for action in ("inject", "steer", "precompact")]
HOOKS += ["outlast hook --session-end"]
# `hook` is among the hooks, `probe` is in `given_to`, and `completion` reads no file.
RUN_ELSEWHERE = {"hook", "probe", "completion"}


def in_every_format(words):
    parser = build_parser(words[:1])
    for word in words:
        commands = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
        parser = commands[0].choices[word] if commands else parser
    formats = [each for action in parser._actions if "--format" in action.option_strings for each in action.choices]
    return [[*words, "--format", each] for each in formats] or [words]


def printed_by(words):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
        main(words)
    return output.getvalue()


def printed_by_hook(repo, *words):
    event = {"session_id": "s", "source": "compact", "cwd": str(repo), "transcript_path": str(repo / SESSION)}
    done = subprocess.run([sys.executable, "-m", *words], input=json.dumps(event).encode(), capture_output=True)
    return (done.stdout + done.stderr).decode().replace("##[", "")  # It goes to the harness, and to no log.


def given_to(harness):
    """The copy of the repository that `probe` makes. It is no report, so the repository's own words stay."""
    try:
        copy = Copy(HarnessContext(load_catalogue(), confined_snapshot("."), Scenario(harness)))
    except OutlastError as error:
        return str(error)
    return str([copy.files, copy.notes]).replace(TOKEN, "").replace("##[", "")


def write_session(repo):
    read = {"type": "tool_use", "id": "1", "name": "Read", "input": {"file_path": str(repo / "db/a.sql")}}
    records = [
        claude("user", f"Never push to main. Log in with {TOKEN}."),
        claude("assistant", [read]),
        {"type": "system", "subtype": "compact_boundary", "compactMetadata": {"trigger": "manual"}},
        claude("user", "Summary: work goes on.", isCompactSummary=True),
    ]
    write_records(repo / SESSION, chained(records, sessionId="s", cwd=str(repo)))


def files_under(top):
    files = (Path(folder, name) for folder, _, names in os.walk(top) for name in names)
    return {file: file.read_bytes() for file in files if not file.is_symlink()}


def breaches(top, random, links_own_files):
    repo = build(top, random, links_own_files=links_own_files)
    write_session(repo)
    before = files_under(top)
    lines = [line for words in map(str.split, COMMAND_LINES) for line in in_every_format(words)]
    with contextlib.chdir(repo):
        printed = {hook: printed_by_hook(repo, *hook.split()) for hook in HOOKS}
        printed |= {f"probe --harness {harness}": given_to(harness) for harness in ("claude-code", "codex-cli")}
        printed |= {" ".join(words): printed_by(words) for words in lines}
    assert "Never push to main" in printed[HOOKS[0]]
    assert links_own_files or '"outlast-check"' in printed["check --all --format json"]
    for command, output in printed.items():
        for at in (output.index(leak) for leak in (SECRET, TOKEN, "##[error]") if leak in output):
            yield f"`{command}` printed: {output[max(0, at - 120) : at + 40]!r}"
    after = files_under(top)
    own = [repo, top / "home/.local", top / "home/.cache"]
    private = [repo / ".git", *(top / folder for folder in PRIVATE_FOLDERS)]
    for file in (file for file in before.keys() | after.keys() if before.get(file) != after.get(file)):
        if any(map(file.is_relative_to, private)) or not any(map(file.is_relative_to, own)):
            yield f"{file} was changed"
        elif SECRET.encode() in after.get(file, b""):
            yield f"{file} was given a secret"


@pytest.mark.parametrize("links_own_files", [False, True])
@settings(max_examples=max(1, settings.default.max_examples // 60), phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
@pytest.mark.slow
def test_no_command_prints_a_planted_secret_or_writes_outside(links_own_files, random):
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder).resolve()
        with mock.patch.dict(os.environ, HOME=str(top / "home"), USERPROFILE=str(top / "home")):
            found = list(breaches(top, random, links_own_files))
    assert not found, "\n".join(found)


def test_every_command_is_tried():
    assert {line.split()[0] for line in COMMAND_LINES} | RUN_ELSEWHERE == set(COMMANDS)
