from tests.generated.schema_parts import FLAG, TEXT, TEXTS, about, list_of, nullable, one_of, report, table

SCHEMA = report(
    "outlast-snapshot-audit",
    "outlast audit --format json",
    taken_at=TEXT,
    session=nullable(TEXT),
    problems=list_of(
        table(
            category=one_of("missing-skill-body", "stale-reattach", "missing-file", "claude-md-new-text-lost"),
            path=TEXT,
            detail=TEXT,
            fix=TEXT,
            lines=about("What the model lacks.", TEXTS),
            confirmed=about("False if no transcript shows the loss.", FLAG),
        )
    ),
    ok=list_of(table(path=TEXT, state=TEXT)),
    notes=TEXTS,
)
