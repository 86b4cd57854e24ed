"""The closed vocabulary. Each class here with a `kind` is the `behaviour` table of one kind of record."""

import functools
import importlib
from typing import Any


@functools.cache
def all_kinds() -> dict[str, type[Any]]:
    import pkgutil

    modules = [importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    models: list[Any] = [model for module in modules for model in vars(module).values() if isinstance(model, type)]
    return dict(sorted({model.kind: model for model in models if isinstance(vars(model).get("kind"), str)}.items()))
