from tests.generated.schema_parts import COUNT, TEXT, TEXTS, about, list_of, nullable, optional, report, table

SCHEMA = report(
    "outlast-list",
    "outlast list --format json",
    sessions=about(
        "Newest first.",
        list_of(
            table(
                harness=about("A harness id.", TEXT),
                id=about("The whole id; `--session` takes any start of it.", TEXT),
                path=about("The file that holds the session.", TEXT),
                version=about("The harness's release, where recorded.", nullable(TEXT)),
                cwd=about("The folder that it started in, where recorded.", nullable(TEXT)),
                started=about("ISO 8601, as recorded.", nullable(TEXT)),
                modified=about("ISO 8601, in UTC. The list is sorted by it.", TEXT),
                messages=about("Text turns of the user and the assistant.", COUNT),
                compactions=about("Null where the store does not record them.", nullable(COUNT)),
                title=optional(about("Its name, or else the start of its first prompt.", nullable(TEXT))),
                skipped_lines=about("Records that could not be read.", COUNT),
            )
        ),
    ),
    looked_in=about("The folders searched.", TEXTS),
    problems=about("Each store or session that could not be read, and why.", TEXTS),
)
