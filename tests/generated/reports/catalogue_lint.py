from tests.generated.schema_parts import INTEGER, TEXT, TEXTS, about, list_of, nullable, report, table

SCHEMA = report(
    "outlast-catalogue-lint",
    "outlast catalogue lint",
    folder=TEXT,
    records=INTEGER,
    cases=INTEGER,
    replayed=INTEGER,
    rewritten=TEXTS,
    faults=list_of(
        table(
            lint=TEXT,
            file=TEXT,
            line=nullable(INTEGER),
            key=about("A key path; empty for the whole file.", TEXT),
            message=TEXT,
        )
    ),
)
