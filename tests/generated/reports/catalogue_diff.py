from tests.generated.schema_parts import (
    ANY,
    CATALOGUE,
    INTEGER,
    TEXT,
    TEXTS,
    VERDICT,
    about,
    list_of,
    map_of,
    nullable,
    one_of,
    optional,
    pair,
    report,
    table,
)

SIDE = table(
    CATALOGUE,
    releases=about("The release that was predicted for, by harness.", map_of(TEXT)),
    extrapolated=optional(about("Of two releases: the records whose evidence does not reach this one.", TEXTS)),
)
RECORD_CHANGE = table(
    id=TEXT,
    title=TEXT,
    change=one_of("added", "removed", "changed", "evidence"),
    keys=list_of(table(since=nullable(TEXT), key=TEXT, old=ANY, new=ANY)),
)

SCHEMA = report(
    "outlast-catalogue-diff",
    "outlast catalogue diff",
    old=SIDE,
    new=SIDE,
    root=TEXT,
    records=list_of(RECORD_CHANGE),
    effects=list_of(
        table(
            harness=TEXT,
            path=TEXT,
            lines=pair(INTEGER),
            old=VERDICT,
            new=VERDICT,
            text=nullable(TEXT),
            reason=TEXT,
            start=optional(about("The folder that the agent starts in, from `root`.", TEXT)),
            example=optional(about("With --examples: the one that it is in.", nullable(TEXT))),
        )
    ),
)
