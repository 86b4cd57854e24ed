from tests.generated.reports.check import FINDING
from tests.generated.schema_parts import (
    CATALOGUE,
    COUNT,
    FLAG,
    TEXT,
    TEXTS,
    about,
    list_of,
    nullable,
    one_of,
    report,
    table,
)

FIX = table(
    kind=one_of("import", "list", "budget", "rename", "key", "glob", "unscope", "link"),
    harness=TEXT,
    path=about("The file whose text it is for.", TEXT),
    summary=TEXT,
    caveat=nullable(TEXT),
)

SCHEMA = report(
    "outlast-fix",
    "outlast fix --format json",
    root=TEXT,
    catalogue=CATALOGUE,
    harnesses=list_of(table(id=TEXT, version=TEXT)),
    assumptions=TEXTS,
    written=FLAG,
    fixes=list_of(FIX),
    changes=list_of(
        table(
            path=TEXT,
            **{"from": about("Where the file was; null for a new one.", nullable(TEXT))},
            diff=TEXT,
            git_ignored=about("Whether .gitignore covers the file and git does not track it.", FLAG),
        )
    ),
    start_tokens=list_of(table(harness=TEXT, start=TEXT, before=COUNT, after=COUNT)),
    refused=list_of(table(FIX, reason=TEXT)),
    remaining=about("The errors and warnings that are left afterwards.", list_of(FINDING)),
)
