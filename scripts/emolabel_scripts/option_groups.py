"""Letting commands share a group of options, which Typer has no way to declare."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a dataclass becomes its fields for Typer, and reaches the command whole."""
    parameters = inspect.signature(command).parameters
    groups = {
        name: inspect.signature(parameter.annotation).parameters
        for name, parameter in parameters.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }

    @wraps(command)
    def run(**given: Any) -> None:
        for name, fields in groups.items():
            given[name] = parameters[name].annotation(**{field: given.pop(field) for field in fields})
        command(**given)

    expanded = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for each in groups.get(name, {name: parameter}).values()
    ]
    vars(run)["__signature__"] = inspect.Signature(expanded)
    return run
