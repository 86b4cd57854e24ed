"""Copy the transcripts that a labels file names out of git clones, into a folder that can be scored."""

import argparse
import json
import subprocess
from pathlib import Path

from tests.labelled.labels import LABELS_FILE, transcript_name


def gather(labels, clones, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for entry in json.loads(labels.read_bytes()):
        command = ["git", "-C", clones / entry["repository"], "cat-file", "blob", f"{entry['commit']}:{entry['path']}"]
        (folder / transcript_name(entry)).write_bytes(subprocess.check_output(command))
    (folder / LABELS_FILE).write_bytes(labels.read_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.labelled.gather", description=__doc__)
    parser.add_argument("labels", type=Path, help="development.json or held-out.json")
    parser.add_argument("clones", type=Path, help="a folder that holds each clone as OWNER/NAME")
    parser.add_argument("folder", type=Path, help="where to write, outside this repository")
    gather(**vars(parser.parse_args()))
