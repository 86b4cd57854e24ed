"""Runs an installed outlast on a labelled session, in a scratch home, the way users and harnesses do."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HOOK_SETTINGS = {"claude-code": ".claude/settings.json", "codex-cli": ".codex/hooks.json"}

_BOUNDARY = re.compile(r"boundary (\d+):")
_LOSS = re.compile(r"\s*(?:(?:DROPPED|WEAKENED) \[.*?\): (?P<item>.*)|did not return\b.*?: (?P<files>.*))")


@dataclass(frozen=True)
class ReportLine:
    """A line of the default report that claims a loss."""

    compaction: int
    text: str
    names_files: bool


@dataclass(frozen=True)
class Answers:
    """What outlast made of one session. `restored` holds the hook's text at each compaction."""

    constraints: list[dict]
    gate_fired: bool
    report: list[ReportLine]
    restored: list[str]


def ask(program, session):
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        audit = [program, "audit-compact", session.transcript]
        gate = _run([*audit, "--fail-on-drop", "--kind", "constraint", "--format", "json"], home, codes=(0, 1))
        items = [item for boundary in json.loads(gate.stdout)["boundaries"] for item in boundary["items"]]
        report = list(report_lines(_run(audit, home).stdout))
        hook = _install_hook(program, session.harness, home)
        restored = [_restore(hook, session, line, home) for line in session.compactions]
    return Answers(items, gate.returncode == 1, report, restored)


def report_lines(report):
    compaction = 0
    for line in report.splitlines():
        if boundary := _BOUNDARY.match(line):
            compaction = int(boundary[1])
        elif loss := _LOSS.match(line):
            yield ReportLine(compaction, loss["item"] or loss["files"], names_files=bool(loss["files"]))


def _install_hook(program, harness, home):
    _run([program, "hook-install", "restore", "--harness", harness], home)
    settings = json.loads((home / HOOK_SETTINGS[harness]).read_bytes())
    return next(entry for entry in settings["hooks"]["SessionStart"] if "compact" in entry["matcher"])["hooks"][0]


def _restore(hook, session, summary_line, home):
    # Claude Code runs the hook before it writes the boundary and the summary; Codex, after its one record.
    written = summary_line - 2 if session.harness == "claude-code" else summary_line
    transcript = home / f"until-{summary_line}.jsonl"
    transcript.write_bytes(b"".join(session.transcript.read_bytes().splitlines(keepends=True)[:written]))
    event = {
        "hook_event_name": "SessionStart",
        "source": "compact",
        "session_id": transcript.stem,
        "transcript_path": str(transcript),
        "cwd": str(home),
    }
    reply = _run(["sh", "-c", hook["command"]], home, stdin=json.dumps(event)).stdout
    return json.loads(reply or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")


def _run(command, home, stdin="", codes=(0,)):
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    done = subprocess.run(command, input=stdin, cwd=home, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode not in codes or "Traceback" in done.stderr:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stderr}")
    return done
