"""An invented harness, Otter, whose catalogue is small enough to break in every way."""

import shutil
from pathlib import Path

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.stamp import write_manifest
from tests.support import valid_document

# As outlast 0.1.0 wrote it. It is never edited: a new format gets a new folder beside it.
PINNED = Path(__file__).parent / "fixtures" / "pinned-0.1.0"
OTTER = PINNED / ".outlast" / "catalogue"

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "latin-1": lambda text: text.encode("latin-1"),
    "no-final-newline": lambda text: text.rstrip().encode(),
}


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def with_limit(folder, limit):
    """A copy of the catalogue in which Otter reads `limit` lines of a file."""
    shutil.copytree(OTTER, folder)
    edit(folder / "otter/budget.toml", "limit = 3", f"limit = {limit}")
    write_manifest(str(folder), version=f"2026.02.01+{load_catalogue(folder).digest[7:15]}")
    return folder


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def reported(outlast, *arguments):
    ran = outlast(*arguments, "--format", "json")
    assert ran.code != 2, ran.err
    return valid_document(ran.out)


def fates(outlast, *arguments):
    """What `predict` says of each stretch of lines, for the only harness."""
    (harness,) = reported(outlast, "predict", *arguments)["harnesses"]
    return {(span["path"], *span["lines"]): span["verdict"] for span in harness["spans"]}
