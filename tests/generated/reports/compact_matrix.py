from tests.generated.schema_parts import CATALOGUE, RECORD, TEXT, list_of, nullable, one_of, report, table

SCHEMA = report(
    "outlast-compact-matrix",
    "outlast compact-matrix --format json",
    catalogue=CATALOGUE,
    harnesses=list_of(
        table(
            id=TEXT,
            version=TEXT,
            name=TEXT,
            facts=list_of(
                table(
                    topic=TEXT,
                    outcome=nullable(one_of("kept", "partly-kept", "returns", "lost", "unknown", "no-such-feature")),
                    text=TEXT,
                    record=RECORD,
                )
            ),
        )
    ),
)
