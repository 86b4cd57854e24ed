from tests.generated.reports.predict import SETUP, SPAN
from tests.generated.schema_parts import (
    CATALOGUE,
    COUNT,
    INTEGER,
    RECORD,
    TEXT,
    TEXTS,
    VERDICT,
    about,
    list_of,
    nullable,
    optional,
    pair,
    report,
    table,
)

UNSETTLED = nullable(table(between=pair(TEXT), later=VERDICT))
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
            harnesses=list_of(
                table(
                    id=TEXT,
                    version=TEXT,
                    **SETUP,
                    verdict=optional(VERDICT),
                    unsettled=optional(about("The answer changed somewhere between two releases.", UNSETTLED)),
                    spans=list_of(SPAN),
                    records=list_of(RECORD),
                )
            ),
        )
    ),
)
