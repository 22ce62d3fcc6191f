"""The few lines of Python that reproduce a result."""

from collections.abc import Callable
from inspect import signature
from pprint import pformat
from textwrap import indent
from typing import Any

import numpy as np

from shapdash.options import as_keyword
from shapdash.saved.setup import Setup
from shapdash.tables.origin import Origin


def literal(value: object) -> str:
    """Write a value as Python."""
    return pformat(value, width=88, compact=True, sort_dicts=False)


def call(function: str, *arguments: str, **options: object) -> str:
    """Write a call. `arguments` are code already; `options` are values."""
    parts = [*arguments, *(f"{name}={literal(value)}" for name, value in options.items())]
    line = f"{function}({', '.join(parts)})"
    if len(line) <= 80 and "\n" not in line:
        return line
    lines = indent("".join(f"{part},\n" for part in parts), "    ")
    return f"{function}(\n{lines})"


def public_call(function: Callable[..., Any], setup: Setup, *arguments: str, **values: Any) -> str:
    """Write a call of a public function, with each of the setup's options that it takes.

    Those that have the function's own default are left out. `values` replace or add to the rest.
    """
    chosen = {}
    for option, value in setup.chosen():
        if isinstance(value, np.generic):  # which would be written as np.float64(…)
            value = value.item()
        if value not in (None, (), {}):
            chosen[option.name] = as_keyword(option, value)
    chosen |= values
    parameters = signature(function).parameters
    keywords = {
        name: chosen[name]
        for name, parameter in parameters.items()
        if name in chosen and chosen[name] != parameter.default
    }
    keywords |= {name: value for name, value in values.items() if name not in parameters}
    return call(f"sd.{function.__name__}", *arguments, **keywords)


def script(origin: Origin, *lines: str, imports: str = "") -> str:
    """Put the imports that the lines need above them."""
    example = f"from shapdash.examples.datasets import {origin.example}" if origin.example else ""
    header = filter(None, ("import shapdash as sd", example, imports))
    return "\n".join([*header, "", *lines, ""])


def read_data(origin: Origin) -> str:
    """Write the line that reads the table into `data`."""
    if origin.example:
        return f"data = {call(origin.example, **origin.example_options)}"
    source = list(origin.file_names) if origin.file_names else origin.file_name
    return f"data = {call('sd.read_table', repr(source), **origin.options)}"
