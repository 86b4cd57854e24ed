from tests.generated.schema_parts import COUNT, NUMBER, TEXT, TEXTS, about, list_of, nullable, report, table

SAVED_FILE = table(path=about("Absolute.", TEXT), sha256=TEXT, bytes=COUNT, mtime=NUMBER, content=TEXT)

SCHEMA = report(
    "session-handover-snapshot",
    "outlast snapshot",
    taken_at=TEXT,
    cwd=TEXT,
    skills_dirs=TEXTS,
    skills=list_of(table(SAVED_FILE, name=TEXT)),
    claude_md=nullable(SAVED_FILE),
    memory_md=nullable(SAVED_FILE),
)
