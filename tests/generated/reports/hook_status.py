from tests.generated.reports.hook_changes import HOOK, SCOPE
from tests.generated.schema_parts import (
    FLAG,
    TAG,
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

SCHEMA = report(
    "outlast-hook-status",
    "outlast hook-status",
    hooks=list_of(
        table(
            harness=TEXT,
            hook=HOOK,
            scope=SCOPE,
            settings=TEXT,
            commands=TEXTS,
            written_by=one_of("outlast", "session-handover"),
            can_run=FLAG,
            problems=about("Why it cannot run, each with its remedy.", TEXTS),
            evidence=TAG,
            skill=optional(about("The skill that was installed with it.", nullable(TEXT))),
            delay=about("Null when the text is in the first request after a compaction.", nullable(TEXT)),
            last=nullable(
                table(
                    time=TEXT,
                    session=TEXT,
                    outcome=one_of("restored", "nothing", "wrote", "failed", "unfinished"),
                    detail=TEXT,
                )
            ),
        )
    ),
    unreadable=about("Settings that could not be parsed, and so may hold hooks that are not listed.", TEXTS),
    log=TEXT,
)
