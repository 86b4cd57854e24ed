"""Releases and a record's evidence, in words and as JSON."""

import attrs

from outlast.catalogue.model import Release
from outlast.catalogue.records import Era, Evidence, Record


def release_name(release: Release) -> str:
    """A harness whose sources name no release has the release 0, which is not shown."""
    return release.harness.name + ("" if release.version == "0" else f" {release.version}")


def tag_of(era: Era, version: str | None) -> str:
    """Such as `measured` or `documented, disputed, extrapolated`."""
    words: list[str] = [era.grade()]
    if era.disputes():
        words.append("disputed")
    if version is not None and not era.covers(version):
        words.append("extrapolated")
    return ", ".join(words)


def citation(item: Evidence) -> str:
    """Where an observation comes from, and when."""
    details = (
        f"case {item.case}" if item.case else None,
        item.source,
        f"release {item.version}" if item.version else None,
        item.condition,
        f"{item.trials.seen} of {item.trials.of}" if item.trials else None,
        item.date.isoformat(),
    )
    return ", ".join(filter(None, details))


def sentence(item: Evidence) -> str:
    return f"{item.tag}{'' if item.agrees else ', against'}: {item.observed} ({citation(item)})"


def evidence_json(era: Era) -> list[dict[str, object]]:
    return [attrs.asdict(item) | {"date": item.date.isoformat()} for item in era.evidence]


def record_json(release: Release, record: Record) -> dict[str, object]:
    era = record.era_at(release.version)
    return {
        "id": record.id,
        "title": record.title,
        "since": era.since,
        "tag": era.grade(),
        "disputed": bool(era.disputes()),
        "extrapolated": not era.covers(release.version),
        "evidence": evidence_json(era),
    }
