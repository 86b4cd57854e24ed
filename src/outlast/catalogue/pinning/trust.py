"""Whether a repository's own records could make outlast read beyond what the shipped ones do."""

import attrs

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.catalogue.records import Record
from outlast.catalogue.references import named_sources
from outlast.catalogue.releases.archive import load_release, released_versions
from outlast.catalogue.stamp import last_release
from outlast.catalogue.structure import structure

_KINDS_THAT_NAME_NO_FILE = ("budget", "fate", "note")


def as_untrusted(catalogue: Catalogue) -> Catalogue:
    """Marks a repository's catalogue as untrusted, if a record that says where to look is not one of outlast's."""
    release = last_release(catalogue.version)
    shipped = [load_catalogue(), *(load_release(version) for version in released_versions() if version == release)]
    is_known = all(
        any(_reads_no_more(record, each.records.get(record.id)) for each in shipped)
        for record in catalogue.records.values()
    )
    return attrs.evolve(catalogue, untrusted=not is_known)


def _reads_no_more(record: Record, shipped: Record | None) -> bool:
    """Whether `record` names no file, setting or variable that outlast's own does not."""
    if record == shipped:
        return True
    return record.kind in _KINDS_THAT_NAME_NO_FILE and _sources(record) <= (_sources(shipped) if shipped else set())


def _sources(record: Record) -> set[str]:
    eras = (era for era in record.eras if era.behaviour is not None)
    kind = all_kinds()[record.kind]
    return {source for era in eras for _, source in named_sources(structure(era.behaviour or {}, kind), era)}
