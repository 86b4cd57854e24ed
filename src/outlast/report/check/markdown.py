"""`check` as Markdown, for a job summary or a comment on a pull request."""

from outlast.base.wording import code_span, markdown, markdown_prose
from outlast.findings.check import Checked
from outlast.findings.joined import by_kind
from outlast.report.check.summary import assumptions, shown, title, totals
from outlast.report.common.formats import View

_MOST_OF_A_KIND = 10


def render(checked: Checked, view: View) -> str:
    lines = ["## outlast check", "", f"**{markdown(totals(checked))}** {markdown(title(checked.repository))}"]
    for kind in by_kind(shown(checked, everything=view.everything)):
        first, listed = kind[0], kind if view.everything else kind[:_MOST_OF_A_KIND]
        about = f": {markdown(first.names + first.tag)}" if first.harnesses else ""
        lines += ["", f"### {first.finding.severity} `{first.finding.rule.id}`{about}", ""]
        for item in listed:
            finding = item.finding
            place = code_span(f"{finding.path}:{finding.line}")
            lines.append(f"- {place} {markdown_prose(item.message)}. {markdown_prose(finding.remedy)}".rstrip())
            lines += [f"  > {markdown(finding.text)}"] if finding.text else []
        lines += [f"- and {len(kind) - len(listed):,} more"] if len(kind) > len(listed) else []
    return "\n".join([*lines, "", markdown_prose(" ".join(assumptions(checked.repository, checked.ignored)))]) + "\n"
