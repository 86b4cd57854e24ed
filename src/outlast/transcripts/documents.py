"""Stores that are one JSON document, and so are read whole."""

from outlast.base.errors import OutlastError
from outlast.base.files import decode, read_bytes
from outlast.transcripts.lines import Table, parse

MAX_DOCUMENT_BYTES = 256 * 1024 * 1024


def read_document(path: str) -> Table:
    document = parse(decode(read_bytes(path, MAX_DOCUMENT_BYTES)))
    if document is None:
        raise OutlastError(f"{path}: not a complete JSON object")
    return document
