from tests.generated.schema_parts import COUNT, POSITIVE, TEXT, about, list_of, one_of, optional, report, table

ITEMS = list_of(table(kind=one_of("rule", "todo", "decision", "preference"), text=TEXT, turn=POSITIVE)) | {
    "maxItems": 25
}

SCHEMA = report(
    "session-handover-sessionend",
    "The handoff written at the end of a session",
    session_id=TEXT,
    ended_at=TEXT,
    transcript=TEXT,
    goal=TEXT | {"maxLength": 500},
    unfinished_tasks=ITEMS,
    key_decisions=ITEMS,
    follow_ups=ITEMS,
    turns_scanned=COUNT,
    note=optional(about("Present only if some or all of the transcript could not be read.", TEXT)),
)
