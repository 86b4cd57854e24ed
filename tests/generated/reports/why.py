from tests.generated.reports.predict import SPAN
from tests.generated.schema_parts import (
    CATALOGUE,
    COUNT,
    INTEGER,
    RECORD,
    TEXT,
    TEXTS,
    about,
    list_of,
    nullable,
    pair,
    report,
    table,
)

SCHEMA = report(
    "outlast-why",
    "outlast why --format json",
    root=TEXT,
    catalogue=CATALOGUE,
    assumptions=TEXTS,
    passages=list_of(
        table(
            path=TEXT,
            line=nullable(INTEGER),
            bytes=about("A half-open range of the file.", pair(COUNT)),
            text=nullable(TEXT),
            harnesses=list_of(table(id=TEXT, version=TEXT, spans=list_of(SPAN), records=list_of(RECORD))),
        )
    ),
)
