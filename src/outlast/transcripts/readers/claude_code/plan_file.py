"""Follows the plan file, which Claude Code reads again at each compaction. Early releases do not record that."""

from outlast.base.values import Table, string


class PlanFile:
    """What the file holds, as far as the transcript shows. It is named after the `slug` of the session's records."""

    def __init__(self) -> None:
        self.text = ""

    def approve(self, record: Table, plan: str) -> None:
        self.text = plan if record.get("slug") else ""

    def edit(self, record: Table, path: str, given: Table) -> None:
        """For a call of an editing tool, with the input that it was `given`."""
        if path.replace("\\", "/").endswith(f"/{string(record.get('slug'))}.md"):
            if "content" in given:
                self.text = string(given["content"])
            elif old := string(given.get("old_string")):
                self.text = self.text.replace(old, string(given.get("new_string")), 1)
