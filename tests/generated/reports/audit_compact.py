from tests.generated.schema_parts import (
    COUNT,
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

ITEM = table(
    kind=one_of("constraint", "decision", "reason", "rejected", "hypothesis", "value", "todo"),
    text=about("Verbatim, with secrets redacted.", TEXT),
    role=ROLE,
    turn=about("From 1, counting the messages of both roles. 0 for a file.", COUNT),
    speaker=optional(
        about(
            "`lead`: a lead agent's brief. `plan`: an approved plan. `state`: the state file. "
            "`file`: an instruction file, whose rule the summary misquotes.",
            one_of("user", "lead", "plan", "state", "file", "assistant", "tool"),
        )
    ),
    confidence=optional(about("Only a constraint is ever pinned or firm.", one_of("pinned", "firm", "possible"))),
    asked=optional(about("For an answer: the agent's question.", TEXT)),
)
JUDGED_ITEM = table(
    ITEM,
    verdict=one_of("kept", "weakened", "dropped", "unknown"),
    how=optional(about("Why the verdict is weakened or unknown.", TEXT)),
    nearest=optional(about("For a loss: the closest passage that the model still has.", nullable(TEXT))),
    restore=optional(about("For a loss: a line to paste back.", TEXT)),
)
BOUNDARY = table(
    trigger=one_of("manual", "auto", "unknown"),
    turn=about("The last turn before the compaction.", COUNT),
    summary=one_of("readable", "encrypted", "missing"),
    counts=table(extracted=COUNT, survived=COUNT, dropped=COUNT, weakened=COUNT, unknown=COUNT),
    items=about(
        "What was still in the context before this compaction. Only a pinned rule is reported lost twice.",
        list_of(JUDGED_ITEM),
    ),
    revoked=about("Constraints that the user took back.", list_of(ITEM)),
    instructions=about(
        "What was loaded on demand before this compaction.",
        list_of(
            table(
                kind=one_of("file", "skill"),
                name=about("A file's path or a skill's name.", TEXT),
                status=one_of("returned", "cut", "reloaded", "missing", "unknown"),
                turn=COUNT,
            )
        ),
    ),
    symptoms=list_of(
        table(
            kind=one_of("file-read-again", "failed-command-retried"),
            text=about("The path or the command.", TEXT),
            turn=COUNT,
        )
    ),
)

SCHEMA = report(
    "outlast-audit-compact",
    "outlast audit-compact --format json",
    harness=about("The harness's id.", TEXT),
    session=about("The session's id.", TEXT),
    transcript=about("The file that was read.", TEXT),
    unauditable=about(
        "Why this store cannot be audited. If set, an empty `boundaries` proves nothing.", nullable(TEXT)
    ),
    skipped_lines=about("Records that could not be read.", COUNT),
    caveats=TEXTS,
    notes=optional(about("Whatever keeps the audit from being complete, `caveats` included.", TEXTS)),
    boundaries=list_of(BOUNDARY),
)
