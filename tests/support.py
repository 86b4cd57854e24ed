"""What tests in several folders share."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.generated.report_schemas import valid_document as valid_document

PROJECT = Path(__file__).resolve().parent.parent
SHARED = PROJECT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="other people's data (../shared) is not here")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell, file modes or special files")
exact_case_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a disk that tells letter cases apart")


def write_files(folder, files):
    for name, content in files.items():
        if os.name == "nt" and re.search(r'[<>:"|?*\0-\x1f]', os.path.splitdrive(name)[1]):
            pytest.skip("Windows forbids such a file name")
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target, target_is_directory=(path.parent / target).is_dir())
    return path


def has_mode(path, mode):
    """Always true on Windows, where files have no modes."""
    return os.name != "posix" or os.stat(path).st_mode & 0o777 == mode
