"""Runs one fuzz target under atheris. A target may raise OutlastError and nothing else."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

MAX_INPUT_BYTES = 6000


def run(target, data, folder):
    from outlast.base.errors import OutlastError

    with contextlib.suppress(OutlastError):
        target(data, folder)


def fuzz(usage, targets, seeds):
    import atheris

    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(f"{usage}\nTargets: {', '.join(targets)}")
    target = targets[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        folder, corpus = Path(scratch), Path(scratch, "corpus")
        corpus.mkdir()
        with atheris.instrument_imports(include=["outlast"]):
            # Running the seeds makes the imports, some of which depend on the input.
            for number, seed in enumerate(seeds(sys.argv[1])):
                (corpus / str(number)).write_bytes(seed)
                run(target, seed, folder)
        options = [f"-max_len={MAX_INPUT_BYTES}", "-timeout=10", f"-artifact_prefix={tempfile.gettempdir()}/"]
        atheris.Setup([sys.argv[0], str(corpus), *options, *sys.argv[2:]], lambda data: run(target, data, folder))
        atheris.Fuzz()
