"""OpenCode's SQLite store, opened so that nothing in it changes."""

import contextlib
import os
import pathlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator

from outlast.base.errors import OutlastError, cause
from outlast.transcripts.lines import decoded

SQLITE_HEADER = b"SQLite format 3\0"


@contextlib.contextmanager
def connect(path: str) -> Iterator[sqlite3.Connection]:
    real = os.path.realpath(path)
    try:
        with contextlib.ExitStack() as stack:
            # Without a log there is no writer, and `immutable` stops SQLite from leaving files beside the store.
            logged = os.path.exists(f"{real}-wal")
            if logged and not os.path.exists(f"{real}-shm"):
                real = _copied(real, stack.enter_context(tempfile.TemporaryDirectory()))
            address = f"{pathlib.Path(real).as_uri()}?{'mode=ro' if logged else 'immutable=1'}"
            connection = stack.enter_context(contextlib.closing(sqlite3.connect(address, uri=True)))
            connection.text_factory = decoded
            yield connection
    except sqlite3.Error as error:
        raise OutlastError(f"{path}: not a readable OpenCode store: {error}") from error
    except OSError as error:
        raise OutlastError(f"{path}: {cause(error)}") from error


def _copied(path: str, folder: str) -> str:
    """Reading a log needs an index file beside it, which must not be made in the user's folder."""
    copy = os.path.join(folder, "store.db")
    for suffix in ("", "-wal"):
        shutil.copyfile(path + suffix, copy + suffix)
    return copy
