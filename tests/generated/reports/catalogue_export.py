from tests.generated.reports.catalogue_diff import RECORD_CHANGE
from tests.generated.reports.catalogue_show import WHOLE_RECORD
from tests.generated.schema_parts import (
    CATALOGUE,
    COUNT,
    FLAG,
    TAG,
    TEXT,
    TEXTS,
    VERDICT,
    about,
    list_of,
    map_of,
    one_of,
    report,
    table,
)

HARNESS = table(
    key=about("What the tables call it: its id, or `ID@VERSION` for a later major version beside it.", TEXT),
    id=TEXT,
    name=TEXT,
    version=about("The release that the tables are for; 0 where the sources name none.", TEXT),
    opt_in=about("Whether reports leave it out unless a project uses it.", FLAG),
)
FILE_VERDICT = table(verdict=VERDICT, at_start=FLAG, trigger=TEXT, reason=TEXT, evidence=TAG, records=TEXTS)
FILE = table(
    group=one_of("instructions", "rules", "skills", "home"),
    path=about("An example, from the project's root or starting `~/`.", TEXT),
    front_matter=about("The example's front matter, line by line.", TEXTS),
    harnesses=about("By key: what becomes of its text, if it is the only such file.", map_of(FILE_VERDICT)),
)
OUTCOME = table(outcome=TEXT, text=TEXT, evidence=TAG, record=TEXT)
COMPACTION = table(
    subject=about("A kind of content.", TEXT),
    harnesses=about("By key. An empty list means that nothing is known.", map_of(list_of(OUTCOME))),
)
LIMIT = table(
    harness=TEXT, record=TEXT, title=TEXT, limit=COUNT, unit=TEXT, stage=TEXT, overflow=TEXT, effect=TEXT, evidence=TAG
)

SCHEMA = report(
    "outlast-catalogue-export",
    "outlast catalogue export",
    catalogue=CATALOGUE,
    harnesses=list_of(HARNESS),
    files=about("Which harness reads which file.", list_of(FILE)),
    compaction=about("What a compaction does to each kind of content.", list_of(COMPACTION)),
    notes=about(
        "When and how each harness compacts.", list_of(table(harness=TEXT, topic=TEXT, text=TEXT, record=TEXT))
    ),
    limits=about("With default settings. The keys are those of a `budget` record.", list_of(LIMIT)),
    changes=about(
        "The releases that changed something, newest first for each harness.",
        list_of(table(harness=TEXT, version=TEXT, records=list_of(RECORD_CHANGE))),
    ),
    records=list_of(WHOLE_RECORD),
)
