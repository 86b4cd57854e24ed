"""`why`: whether a passage arrives and stays in each harness, by which route, and how that is known."""

from outlast.predict.locate import Explanation
from outlast.report.common.formats import Formats
from outlast.report.why import json, text

FORMATS: Formats[Explanation] = {"text": text.render, "json": json.render}
