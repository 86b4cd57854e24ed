"""Makes a monorepo whose every package has 280 source files and three instruction files."""

import os

FILES_PER_PACKAGE = 280
RULES = "".join(f"- Rule {n} of package {{0}}: keep handlers small and name them well.\n" for n in range(25))


def write(path, text=""):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)


def monorepo(root, files):
    write(f"{root}/.git/HEAD")
    write(f"{root}/AGENTS.md", RULES.format("root"))
    write(f"{root}/CLAUDE.md", "@AGENTS.md\n")
    for number in range(files // FILES_PER_PACKAGE):
        name = f"package-{number}"
        package = f"{root}/packages/{name}"
        for index in range(FILES_PER_PACKAGE):
            write(f"{package}/src/module-{index // 10}/file-{index}.ts")
        write(f"{package}/AGENTS.md", RULES.format(name))
        write(f"{package}/CLAUDE.md", "@AGENTS.md\n")
        if number % 2:
            write(
                f"{root}/.claude/rules/{name}.md", f'---\npaths: "packages/{name}/**/*.ts"\n---\n{RULES.format(name)}'
            )
        else:
            write(
                f"{root}/.claude/skills/{name}/SKILL.md",
                f"---\nname: {name}\ndescription: Release it.\n---\n{RULES.format(name)}",
            )
    return root
