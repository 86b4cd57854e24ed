from tests.generated.schema_parts import (
    CATALOGUE,
    COUNT,
    FLAG,
    POSITIVE,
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

MARKS = table(start=nullable(FLAG), touched=nullable(FLAG), compacted=nullable(FLAG), retouched=nullable(FLAG))
CANARY = table(
    case=TEXT,
    path=about("Relative to the repository's root, or as in the case.", TEXT),
    line=POSITIVE,
    offset=about("In bytes.", COUNT),
    expected=about("The case's marks; for a repository, the prediction.", MARKS),
    predicted=about("In the model's request. Null where nothing is claimed.", MARKS),
    observed=about("In the model's request. Null where nothing is claimed.", MARKS),
    records=TEXTS,
)

SCHEMA = report(
    "outlast-probe",
    "outlast probe --format json",
    harness=TEXT,
    version=about("The release that ran.", TEXT),
    subject=one_of("repository", "catalogue", "case-files"),
    catalogue=CATALOGUE,
    checked=about("Canaries.", COUNT),
    disagreements=about("Canaries whose `observed` differs from `expected` or `predicted`.", list_of(CANARY)),
    confirmed=about("Records behind right predictions and no wrong one.", TEXTS),
    contradicted=about("Records behind a wrong prediction.", TEXTS),
    cases=about(
        "One per session.",
        list_of(
            table(
                id=TEXT,
                compaction=one_of("manual", "auto", "resume"),
                read=TEXTS,
                skills=TEXTS,
                setup=optional(about("The harness's mode, endpoint and model.", TEXT)),
                subagent=optional(about("The subagent whose requests were observed.", TEXT)),
                checked=COUNT,
                agrees=FLAG,
            )
        ),
    ),
    canaries=list_of(CANARY),
    places=optional(
        about(
            "With --trace: each path that the harness looked for, and the records that explain it.",
            list_of(table(path=TEXT, records=TEXTS)),
        )
    ),
    notes=about("What was left out.", TEXTS),
    recorded=about("Files that --record wrote.", TEXTS),
)
