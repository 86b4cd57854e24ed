"""Keeps the bundled catalogue parsed.

Parsing several hundred TOML files would otherwise cost more than a whole prediction.
"""

import os
import pickle
import sys
from collections.abc import Callable

from outlast.base.cache import fingerprint, precomputed
from outlast.catalogue.model import Catalogue
from outlast.catalogue.source import BUNDLED, harness_folders

_PACKAGE = os.path.dirname(__file__)
CACHE_FILE = os.path.join(_PACKAGE, "__pycache__", f"bundled.{sys.implementation.cache_tag}.pickle")


def _fingerprint(source: str) -> int:
    """Changes with any record, and with the code of the models."""
    folders = [_PACKAGE, os.path.join(_PACKAGE, "kinds"), source]
    folders += (os.path.join(source, harness) for harness in harness_folders(source))
    paths = (entry.path for folder in folders for entry in os.scandir(folder))
    return fingerprint(path for path in paths if path.endswith((".py", ".toml")))


def cached(parse: Callable[[], Catalogue], source: str = BUNDLED, file: str = CACHE_FILE) -> Catalogue:
    return precomputed(file, _fingerprint(source), parse, lambda new: pickle.dumps(_with_behaviours(new)), pickle.loads)


def _with_behaviours(catalogue: Catalogue) -> Catalogue:
    """Each is pickled apart, so that a command imports only the kinds of record that it uses."""
    from outlast.catalogue.kinds import all_kinds
    from outlast.catalogue.structure import structure

    kinds = all_kinds()
    behaviours = {
        (record.id, era.since): pickle.dumps(structure(era.behaviour, kinds[record.kind]))
        for record in catalogue.records.values()
        for era in record.eras
        if era.behaviour is not None
    }
    return Catalogue(catalogue.version, catalogue.digest, catalogue.records, catalogue.folder, behaviours)
