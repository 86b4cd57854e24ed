from tests.generated.schema_parts import COUNT, ROLE, TEXT, TEXTS, about, list_of, nullable, one_of, report, table

SCHEMA = report(
    "outlast-state",
    "outlast state --format json",
    path=TEXT,
    outcome=one_of("created", "updated", "unchanged", "dry-run", "checked"),
    session=nullable(TEXT),
    entries=about(
        "What was added, or would be.",
        list_of(
            table(
                section=one_of("goal", "constraints", "decisions", "rejected", "hypotheses", "references"),
                text=TEXT,
                role=ROLE,
                turn=COUNT,
            )
        ),
    ),
    warnings=about("Why the file is stale.", TEXTS),
    notes=TEXTS,
)
