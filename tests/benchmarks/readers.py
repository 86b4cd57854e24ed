"""CPU time of a reader against `json.loads` of each line, and of `list` against a bare interpreter.

python -m tests.benchmarks.readers TRANSCRIPT.jsonl [--megabytes 100] [--sessions 2000]
"""

import argparse
import collections
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from outlast.transcripts.reading import open_transcript


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def parse_each_line(path):
    with path.open(encoding="utf-8") as lines:
        collections.deque(map(json.loads, lines), maxlen=0)


def time_reader(source, folder, megabytes):
    large = folder / "large.jsonl"
    content = source.read_bytes().rstrip() + b"\n"
    with large.open("wb") as file:
        while file.tell() < megabytes * 1_000_000:
            file.write(content)
    transcript = open_transcript(large)
    works = (
        lambda: parse_each_line(large),
        lambda: collections.deque(transcript.events(), maxlen=0),
        lambda: collections.deque(transcript.events(tool_output=False), maxlen=0),
    )
    # Interleaved, so that a busy machine slows all three alike.
    rounds = [[cpu_seconds(work) for work in works] for _ in range(5 if megabytes <= 100 else 1)]
    baseline, everything, text = map(statistics.median, zip(*rounds, strict=True))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{transcript.harness}, {megabytes} MB: json.loads {baseline:.2f} s; all events {everything / baseline:.2f}x; "
        f"without tool output {text / baseline:.2f}x; peak memory {peak:.0f} MB"
    )


def child_seconds(arguments, home):
    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], env={"HOME": str(home)}, cwd=home, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(3))


def time_list(source, home, sessions):
    first = home / "session.jsonl"
    first.write_bytes(source.read_bytes())
    store = {"claude-code": ".claude/projects", "codex-cli": ".codex/sessions"}[open_transcript(first).harness]
    for number in range(sessions):
        folder = home / store / f"project-{number % 50}"
        folder.mkdir(parents=True, exist_ok=True)
        os.link(first, folder / f"{uuid.uuid4()}.jsonl")
    bare = child_seconds(["-c", "pass"], home)
    listed = child_seconds(["-m", "outlast", "list"], home)
    print(f"list over {sessions} sessions: {listed:.2f} s, {listed / bare:.0f}x a bare interpreter")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcript", type=Path)
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--sessions", type=int, default=2000, help="0 to skip `list`")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_reader(args.transcript, Path(folder), args.megabytes)
        if args.sessions:
            time_list(args.transcript, Path(folder), args.sessions)


if __name__ == "__main__":
    main()
