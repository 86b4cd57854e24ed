from tests.generated.schema_parts import CATALOGUE, FLAG, TEXT, about, map_of, nullable, optional, report, table

SCHEMA = report(
    "outlast-catalogue-pin",
    "outlast catalogue pin",
    file=TEXT,
    catalogue=table(
        CATALOGUE,
        path=about("The vendored copy.", nullable(TEXT)),
        own=optional(about("Whether that copy holds the project's own records.", FLAG)),
    ),
    harnesses=map_of(TEXT),
)
