from tests.generated.schema_parts import (
    COUNT,
    FLAG,
    ROLE,
    TEXT,
    TEXTS,
    about,
    list_of,
    nullable,
    one_of,
    optional,
    report,
    table,
)

NOTES = list_of(table(text=TEXT, role=ROLE, turn=COUNT))
RECEIVER = table(
    harness=TEXT,
    not_loaded=list_of(
        table(
            path=TEXT,
            standing=about("What it was to the earlier session.", one_of("in-use", "on-demand", "other")),
            why=TEXT,
            text=about("Null if it is only named.", nullable(TEXT)),
        )
    ),
    notes=TEXTS,
)

SCHEMA = report(
    "outlast-handover",
    "outlast make --format json",
    harness=TEXT,
    session=TEXT,
    cwd=TEXT,
    turns=COUNT,
    compactions=COUNT,
    skipped_lines=COUNT,
    goal=TEXT,
    latest_request=optional(nullable(TEXT)),
    constraints=list_of(
        table(
            text=TEXT,
            role=ROLE,
            turn=COUNT,
            confidence=optional(one_of("pinned", "firm", "possible")),
            speaker=optional(
                about("A `lead` agent wrote a brief; the user approved a `plan`.", one_of("user", "lead", "plan"))
            ),
        )
    ),
    decisions=NOTES,
    rejected=NOTES,
    hypotheses=NOTES,
    references=NOTES,
    state_file=nullable(table(path=TEXT, text=TEXT, warnings=TEXTS)),
    files_touched=TEXTS,
    uncommitted=about("Null if git could not tell.", nullable(list_of(table(state=TEXT, path=TEXT)))),
    errors=list_of(table(subject=TEXT, text=TEXT, turn=COUNT, mended=FLAG)),
    open_items=list_of(table(source=one_of("request", "question", "check", "task", "said"), text=TEXT, turn=COUNT)),
    receiver=about("Null without --to.", nullable(RECEIVER)),
)
