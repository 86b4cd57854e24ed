from tests.generated.schema_parts import (
    CATALOGUE,
    COUNT,
    FLAG,
    SEVERITY,
    TAG,
    TEXT,
    TEXTS,
    VERDICT,
    about,
    list_of,
    nullable,
    one_of,
    optional,
    pair,
    report,
    table,
)

DEPENDS_ON = optional(about("The conditions that had to be assumed and could change this.", TEXTS))
GAP = table(record=TEXT, path=about("The file that uses it, if one does.", nullable(TEXT)), reason=TEXT)
SETUP = {
    "covers": optional(about("Whose requests: the main conversation's, or a subagent's.", TEXT)),
    "conditions": optional(
        list_of(table(name=TEXT, title=TEXT, value=TEXT, source=one_of("given", "read", "assumed"), choices=TEXTS))
    ),
    "gaps": optional(about("What the set-up uses and the catalogue does not model.", list_of(GAP))),
}
SPAN = table(
    path=about("The file that holds the text: relative to `root`, or starting `~/`.", TEXT),
    bytes=about("A half-open range of that file.", pair(COUNT)),
    lines=about("The first and the last line, from 1.", pair(COUNT)),
    verdict=VERDICT,
    present=table(start=FLAG, touched=FLAG, compacted=FLAG, retouched=FLAG),
    evidence=TAG,
    disputed=FLAG,
    extrapolated=FLAG,
    records=TEXTS,
    part=about("text, listing, body, setting, hook or read.", TEXT),
    via=about("The path that the harness found: a symlink, or the file that imports this one.", TEXT),
    route=about("Spans of one file with the same route never overlap.", TEXT),
    trigger=TEXT,
    cause=about("Why the text is absent. More may be added.", nullable(TEXT)),
    reason=TEXT,
    depends_on=DEPENDS_ON,
    likely=optional(about("If `unknown`: what a hook's code or other releases suggest.", nullable(VERDICT))),
    known_from=optional(
        about("If the release is older than all evidence, the later one that this goes by.", nullable(TEXT))
    ),
    remarks=optional(about("Sentences on what else shaped the route.", TEXTS)),
)
FINDING = table(
    id=TEXT,
    severity=SEVERITY,
    harness=TEXT,
    path=TEXT,
    line=COUNT,
    text=nullable(TEXT),
    message=TEXT,
    remedy=TEXT,
    evidence=TAG,
    disputed=FLAG,
    records=TEXTS,
    depends_on=DEPENDS_ON,
    starts=optional(
        about("The start folders that show it. An error may come from another than this session's.", TEXTS)
    ),
)
HARNESS = table(
    id=TEXT,
    version=about("0 where the sources name no release.", TEXT),
    name=TEXT,
    in_use=FLAG,
    **SETUP,
    start_tokens=COUNT,
    budgets=list_of(table(record=TEXT, unit=TEXT, limit=COUNT, wanted=COUNT)),
    warnings=list_of(table(id=TEXT, path=TEXT, line=COUNT, message=TEXT)),
    spans=list_of(SPAN),
)

SCHEMA = report(
    "outlast-predict",
    "outlast predict --format json",
    root=about("Absolute: the git root, else the start folder.", TEXT),
    catalogue=CATALOGUE,
    assumptions=TEXTS,
    harnesses=list_of(HARNESS),
    findings=list_of(FINDING),
)
