"""The forms of a compaction audit."""

from outlast.audit.session import SessionAudit
from outlast.report.audit.json import render_json
from outlast.report.audit.markdown import render_markdown
from outlast.report.audit.text import render_text
from outlast.report.common.formats import Formats

FORMATS: Formats[SessionAudit] = {"text": render_text, "markdown": render_markdown, "json": render_json}
