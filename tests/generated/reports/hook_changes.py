from tests.generated.schema_parts import FLAG, TEXT, TEXTS, about, list_of, one_of, optional, report, table

HOOK = one_of("restore", "precompact", "sessionend")
SCOPE = one_of("user", "project")

SCHEMA = report(
    "outlast-hook-changes",
    "outlast hook-install and hook-uninstall",
    hook=HOOK,
    dry_run=FLAG,
    notes=optional(about("What was asked for and left out, and why.", TEXTS)),
    harnesses=list_of(
        table(
            id=TEXT,
            scope=SCOPE,
            changed=FLAG,
            commands=about("The hook's commands afterwards.", TEXTS),
            files=list_of(
                table(path=TEXT, diff=about("Unified, with secrets redacted; empty if nothing changes.", TEXT))
            ),
            notes=TEXTS,
        )
    ),
)
