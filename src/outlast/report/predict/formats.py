"""The formats of `predict`."""

from outlast.findings.session import Forecast
from outlast.report.common.formats import Formats
from outlast.report.predict import html, json, markdown, text

FORMATS: Formats[Forecast] = {
    "text": text.render,
    "markdown": markdown.render,
    "html": html.render,
    "json": json.render,
}
