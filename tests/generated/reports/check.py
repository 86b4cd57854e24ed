from tests.generated.reports.predict import DEPENDS_ON, GAP
from tests.generated.schema_parts import (
    CATALOGUE,
    COUNT,
    FLAG,
    SEVERITY,
    TAG,
    TEXT,
    TEXTS,
    about,
    list_of,
    nullable,
    optional,
    pair,
    report,
    table,
)

FINDING = table(
    id=about("Permanent; docs/rules.md lists them.", TEXT),
    severity=SEVERITY,
    harness=about("Null for a finding that holds for every harness.", nullable(TEXT)),
    path=TEXT,
    line=COUNT,
    text=about("The first instruction affected.", nullable(TEXT)),
    message=TEXT,
    remedy=TEXT,
    evidence=TAG,
    disputed=FLAG,
    records=about("The catalogue's records behind it; none if it is about the repository alone.", TEXTS),
    depends_on=DEPENDS_ON,
    starts=about("The start folders that show it.", TEXTS),
    related=about("Other files that have a part in it.", TEXTS),
    ranges=about(
        "The half-open byte ranges of the text affected; none for a fault of the whole file.", list_of(pair(COUNT))
    ),
)

SCHEMA = report(
    "outlast-check",
    "outlast check --format json",
    root=TEXT,
    catalogue=CATALOGUE,
    harnesses=list_of(table(id=TEXT, version=TEXT)),
    assumptions=TEXTS,
    since=nullable(table(ref=TEXT, commit=about("Null before the first commit.", nullable(TEXT)), not_worse=COUNT)),
    starts=TEXTS,
    left_out=about("Instruction files that are not the team's.", TEXTS),
    counts=table(error=COUNT, warning=COUNT, note=COUNT),
    ignored=COUNT,
    not_judged=optional(
        about("What the repository uses and the catalogue does not model.", list_of(table(GAP, harness=TEXT)))
    ),
    findings=list_of(FINDING),
)
