from tests.generated.schema_parts import COUNT, NUMBER, TEXT, TEXTS, about, list_of, nullable, one_of, report, table

SCHEMA = report(
    "outlast-ready",
    "outlast ready --format json",
    harness=TEXT,
    session=TEXT,
    state_file=nullable(TEXT),
    advice=one_of("compact", "save-first", "hand-over"),
    reason=TEXT,
    compact_instruction=TEXT,
    checks=list_of(
        table(
            question=one_of("constraints", "rejected", "values", "hypotheses", "state", "step", "context"),
            status=one_of("ok", "warning", "info"),
            summary=TEXT,
            details=TEXTS,
        )
    ),
    rules=about(
        "The user's rules that no instruction file holds.", table(durable=TEXTS, temporary=TEXTS, verify=TEXTS)
    ),
    context=table(
        tokens=nullable(COUNT),
        window=nullable(COUNT),
        old_tool_output_share=NUMBER | {"minimum": 0, "maximum": 1},
        compactions=COUNT,
    ),
    notes=TEXTS,
)
