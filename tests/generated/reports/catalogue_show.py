from tests.generated.schema_parts import (
    CATALOGUE,
    EVIDENCE,
    FLAG,
    OBJECT,
    TAG,
    TEXT,
    about,
    list_of,
    nullable,
    optional,
    report,
    table,
)

ERA = table(
    since=TEXT,
    behaviour=about("As in record.schema.json.", nullable(OBJECT)),
    variants=optional(list_of(table(when=OBJECT, unless=OBJECT, changes=nullable(OBJECT), reason=nullable(TEXT)))),
    tag=TAG,
    disputed=FLAG,
    evidence=list_of(table(EVIDENCE, tag=TEXT)),
    extrapolated=optional(about("Whether the release that was asked for lies outside its evidence.", FLAG)),
)
WHOLE_RECORD = table(id=TEXT, kind=TEXT, title=TEXT, withdrawn=nullable(TEXT), eras=list_of(ERA))

SCHEMA = report(
    "outlast-catalogue-show",
    "outlast catalogue show",
    catalogue=CATALOGUE,
    records=list_of(WHOLE_RECORD),
)
