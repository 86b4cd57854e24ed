"""The formats of `check`."""

from outlast.findings.check import Checked
from outlast.report.check import github, json, markdown, sarif, text
from outlast.report.common.formats import Formats

FORMATS: Formats[Checked] = {
    "text": text.render,
    "json": json.render,
    "sarif": sarif.render,
    "github": github.render,
    "markdown": markdown.render,
}
