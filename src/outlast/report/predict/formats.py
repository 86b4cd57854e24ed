"""The formats of `predict`."""

from outlast.predict.survey import Survey
from outlast.report.common.formats import Formats
from outlast.report.predict import html, json, markdown, text

FORMATS: Formats[Survey] = {"text": text.render, "markdown": markdown.render, "html": html.render, "json": json.render}
