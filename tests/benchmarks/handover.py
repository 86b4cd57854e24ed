"""CPU time and peak memory of `outlast make`, a whole process, against one that runs `json.loads` on each line.

python -m tests.benchmarks.handover TRANSCRIPT.jsonl [--megabytes 100]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PARSE = "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)"


def measure(arguments, home):
    child = subprocess.Popen([sys.executable, *arguments], env={"HOME": str(home)}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{arguments} exited with {child.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcript", type=Path)
    parser.add_argument("--megabytes", type=int, default=100)
    args = parser.parse_args()
    content = args.transcript.read_bytes().rstrip() + b"\n"
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder) / "large.jsonl"
        with large.open("wb") as file:
            while file.tell() < args.megabytes * 1_000_000:
                file.write(content)
        # Interleaved, so that a busy machine slows both alike.
        rounds = [
            (measure(["-c", PARSE, large], folder), measure(["-m", "outlast", "make", large], folder))
            for _ in range(3 if args.megabytes <= 100 else 1)
        ]
    ratio = statistics.median(make[0] / parse[0] for parse, make in rounds)
    (baseline, _), (_, peak) = rounds[0]
    print(f"{args.megabytes} MB: json.loads {baseline:.2f} s; make {ratio:.2f}x; peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main()
