"""The formats of `predict`. Only the one that is asked for is imported."""

import importlib
from functools import partial

from outlast.findings.session import Forecast
from outlast.report.common.formats import Formats, View


def _render(name: str, forecast: Forecast, view: View) -> str:
    text: str = importlib.import_module(f"outlast.report.predict.{name}").render(forecast, view)
    return text


FORMATS: Formats[Forecast] = {name: partial(_render, name) for name in ("text", "markdown", "html", "json")}
