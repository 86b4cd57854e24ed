"""Prints what each command costs, as ratios within this run: python -m tests.benchmarks

Other tools that are on PATH (agnix, agents-doctor, session-handover) are measured beside outlast.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import outlast
from tests.benchmarks.measuring import OUTLAST, Command, compare, if_installed, run_once
from tests.benchmarks.monorepo import growth
from tests.benchmarks.repositories import monorepo

RECORDED = Path(__file__).parent.parent / "transcripts/recorded/claude-code/twice.jsonl"
WALK = "import os, sys\nfor _ in os.walk(sys.argv[1]): pass"
PARSE = "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)"
BARE = Command("bare interpreter", [sys.executable, "-c", "pass"])


def repository(title, root, home, rounds):
    commands = [
        Command("os.walk", [sys.executable, "-c", WALK, root]),
        Command("outlast predict", [*OUTLAST, "predict", root]),
        Command("outlast check", [*OUTLAST, "check", root], exit_codes=(0, 1)),
        *if_installed("agents-doctor", "check", root),
        *if_installed("agnix", root),
    ]
    compare(title, commands, home, rounds)


def installed_hook(label, home, harness, settings, event):
    """The command that `hook-install restore` wrote for an event, with that event on its input."""
    run_once(Command("hook-install", [*OUTLAST, "hook-install", "restore", "--harness", harness]), home)
    (group,) = json.loads((home / settings).read_text())["hooks"][event["hook_event_name"]]
    return Command(label, ["sh", "-c", group["hooks"][0]["command"]], json.dumps({"session_id": "s", **event}))


def transcript(source, megabytes, home, rounds, same_words):
    large = home / ".claude/projects/project/session.jsonl"
    large.parent.mkdir(parents=True, exist_ok=True)
    # In a process of its own: a child's peak memory starts from its parent's.
    grow = [sys.executable, "-m", "tests.benchmarks.transcripts", source, large, str(megabytes)]
    grow += ["--same-words"] * same_words
    subprocess.run(grow, check=True, stdout=subprocess.DEVNULL)
    compacted = {"hook_event_name": "SessionStart", "source": "compact", "transcript_path": str(large)}
    restore = installed_hook("restore hook", home, "claude-code", ".claude/settings.json", compacted)
    commands = [
        Command("json.loads of each line", [sys.executable, "-c", PARSE, large]),
        Command("outlast audit-compact", [*OUTLAST, "audit-compact", large]),
        Command("outlast make", [*OUTLAST, "make", large]),
        # The hook answers each compaction once, so its memory of this one goes first.
        Command(restore.label, ["sh", "-c", f"rm -rf .local/state; {restore.arguments[-1]}"], restore.stdin),
    ]
    if megabytes <= 100:  # It holds a whole transcript in memory.
        commands += if_installed("session-handover", "audit-compact", "--last") + if_installed(
            "session-handover", "make", "--last"
        )
    compare(f"A transcript of {megabytes:,} MB", commands, home, rounds)
    shutil.rmtree(large.parent)


def sessions(source, count, home, rounds):
    first = shutil.copy(source, home / "session.jsonl")
    for number in range(count):
        folder = home / ".claude/projects" / f"project-{number % 50}"
        folder.mkdir(parents=True, exist_ok=True)
        os.link(first, folder / f"{uuid.uuid4()}.jsonl")
    compare(f"{count:,} sessions", [BARE, Command("outlast list", [*OUTLAST, "list"])], home, rounds)
    shutil.rmtree(home / ".claude/projects")


def idle_hooks(home, rounds):
    request = {
        "hook_event_name": "BeforeModel",
        "llm_request": {"messages": [{"role": "user", "content": "Hi. " * 10_000}]},
    }
    startup = {"hook_event_name": "SessionStart", "source": "startup"}
    commands = [
        BARE,
        installed_hook("Gemini CLI, before each request", home, "gemini-cli", ".gemini/settings.json", request),
        installed_hook("Claude Code", home, "claude-code", ".claude/settings.json", startup),
    ]
    compare("A restore hook with nothing to do", commands, home, 4 * rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repository", type=Path, action="append", default=[], help="a real one to measure too")
    parser.add_argument("--transcript", type=Path, default=RECORDED, help="a Claude Code transcript to repeat")
    parser.add_argument("--same-words", action="store_true", help="repeat it with new ids alone, not new words")
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10], help="1 is 28,000 files and 100 MB")
    parser.add_argument("--only", choices=("repositories", "transcripts", "hooks"))
    parser.add_argument("--rounds", type=int, default=5, help="the best counts; halved above scale 1")
    args = parser.parse_args()
    # As an installed copy has it.
    compileall.compile_dir(Path(outlast.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        home.mkdir()
        for root in args.repository if args.only in (None, "repositories") else ():
            repository(root.name, str(root.resolve()), home, args.rounds)
        for scale in args.scale:
            rounds, files = args.rounds if scale == 1 else max(1, args.rounds // 2), 28_000 * scale
            if args.only in (None, "repositories"):
                root = monorepo(f"{folder}/repository", files)
                repository(f"{files:,} files and {300 * scale:,} instruction files", root, home, rounds)
                shutil.rmtree(root)
            if args.only in (None, "transcripts"):
                transcript(args.transcript, 100 * scale, home, rounds, args.same_words)
                sessions(args.transcript, 2_000 * scale, home, rounds)
        if args.only in (None, "repositories"):
            growth(folder, home, rounds=3)
        if args.only in (None, "hooks"):
            idle_hooks(home, args.rounds)


if __name__ == "__main__":
    main()
