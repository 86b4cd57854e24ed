"""Reading files as people save them, and writing without ever leaving half a file.

Hooks import this, so it keeps to modules that the interpreter has already loaded.
"""

import codecs
import os
import stat
import sys
import time
from collections.abc import Callable

from outlast.base.boundary import refuse_escape
from outlast.base.errors import OutlastError, cause

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 16 * 1024 * 1024

_REPLACE_SECONDS, _LOCK_SECONDS = 2, 120
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


class TextFile:
    """A file's `text`, with what it takes to write it back unchanged: its byte order mark and encoding."""

    def __init__(self, data: bytes = b"") -> None:
        from charset_normalizer import from_bytes

        body = data.removeprefix(codecs.BOM_UTF8)
        # With no sample to judge, the first encoding that fits wins: guessing would garble some valid UTF-8.
        found = from_bytes(body, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False)[0]
        byte_order = "_be" if body.startswith(codecs.BOM_UTF16_BE) else "_le"
        self.text = str(found)
        self.encoding = codecs.lookup(found.encoding.replace("utf_16", f"utf_16{byte_order}")).name
        self.bom = data[: len(data) - len(self.text.encode(self.encoding))]

    @property
    def line_end(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def encode(self, text: str, errors: str = "strict") -> bytes:
        """An edited `text`, saved as the file was. Raises UnicodeEncodeError if the encoding cannot hold it."""
        return self.bom + text.encode(self.encoding, errors)


def decode(data: bytes) -> str:
    """Text without its byte order mark, from UTF-8, UTF-16 or a Western code page."""
    return TextFile(data).text


def read_bytes(path: StrPath, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's content, unless a repository's symlink leads out of it."""
    refuse_escape(path)
    return read_regular_file(path, limit)


def read_regular_file(path: StrPath, limit: int = MAX_FILE_BYTES) -> bytes:
    """Wherever `path` leads. A FIFO or a device is refused instead of waited for."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise OutlastError(f"{os.fspath(path)}: not a regular file")
        if status.st_size > limit:
            raise OutlastError(f"{os.fspath(path)}: {status.st_size:,} bytes is over the limit of {limit:,}")
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise OutlastError(f"{os.fspath(path)}: {cause(error)}") from error


def read_text(path: StrPath, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit))


def write_atomic(path: StrPath, content: str | bytes, *, mode: int | None = None) -> None:
    """Replace a file in one step, keeping its owner, and its permissions unless `mode` is given.

    A symlink is followed, unless it is a repository's and leads out of it.
    """
    refuse_escape(path)
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        existing = os.stat(path) if os.path.exists(path) else None
        if existing and not stat.S_ISREG(existing.st_mode):
            # A device or a pipe, such as /dev/stdout, must be written to, never replaced.
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data, mode, existing)
    except OSError as error:
        raise OutlastError(f"{os.fspath(path)}: cannot write: {cause(error)}") from error


def _replace(target: str, data: bytes, mode: int | None, existing: os.stat_result | None) -> None:
    if mode is None and existing:
        mode = stat.S_IMODE(existing.st_mode)
    folder = os.path.dirname(target)
    os.makedirs(folder, exist_ok=True)
    scratch = os.path.join(folder, f".outlast-{os.urandom(6).hex()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with open(os.open(scratch, flags, 0o666 if mode is None else 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if existing:
            keep_owner(scratch, existing)
        if mode is not None:
            os.chmod(scratch, mode)
        _patiently(lambda: os.replace(scratch, target), _REPLACE_SECONDS)
    finally:
        if os.path.lexists(scratch):
            os.unlink(scratch)


def _patiently(action: Callable[[], None], seconds: float) -> None:
    """Where POSIX waits or goes ahead, Windows refuses while another program has the file open or locked."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except OSError:
            if os.name != "nt" or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def keep_owner(replacement: StrPath, original: os.stat_result) -> None:
    """As far as the system allows: only root can give a file away, but anyone can keep a group of their own."""
    for user in (original.st_uid, -1) if hasattr(os, "chown") else ():
        try:
            return os.chown(replacement, user, original.st_gid)
        except OSError:
            continue
    return None


class FolderLock:
    """A lock that makes edits of `path` take turns. It is held on the folder, so no lock file is left."""

    def __init__(self, path: StrPath) -> None:
        refuse_escape(path)
        self._folder = os.path.dirname(os.path.realpath(path))
        self._descriptor: int | None = None

    def __enter__(self) -> None:
        try:
            os.makedirs(self._folder, exist_ok=True)
            if sys.platform == "win32":
                import msvcrt
                import tempfile
                import zlib

                # Windows cannot lock a folder, so a file among the temporary ones stands for it.
                name = f"outlast-{zlib.crc32(os.fsencode(self._folder.lower())):08x}.lock"
                descriptor = os.open(os.path.join(tempfile.gettempdir(), name), os.O_RDWR | os.O_CREAT)
                self._descriptor = descriptor
                _patiently(lambda: msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1), _LOCK_SECONDS)
            else:
                import fcntl

                self._descriptor = os.open(self._folder, os.O_RDONLY)
                fcntl.flock(self._descriptor, fcntl.LOCK_EX)
        except OSError as error:
            raise OutlastError(f"{self._folder}: cannot lock: {cause(error)}") from error

    def __exit__(self, *_: object) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
