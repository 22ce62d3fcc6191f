"""The few lines of Python that reproduce a result."""

from pprint import pformat
from textwrap import indent

from shapdash.tables.origin import Origin


def literal(value: object) -> str:
    return pformat(value, width=88, compact=True, sort_dicts=False)


def call(function: str, *arguments: str, **options: object) -> str:
    """`arguments` are code already; `options` are values."""
    parts = [*arguments, *(f"{name}={literal(value)}" for name, value in options.items())]
    line = f"{function}({', '.join(parts)})"
    if len(line) <= 80 and "\n" not in line:
        return line
    lines = indent("".join(f"{part},\n" for part in parts), "    ")
    return f"{function}(\n{lines})"


def script(origin: Origin, *lines: str, imports: str = "") -> str:
    example = f"from shapdash.examples.datasets import {origin.example}" if origin.example else ""
    header = filter(None, ("import shapdash as sd", example, imports))
    return "\n".join([*header, "", *lines, ""])


def read_data(origin: Origin) -> str:
    if origin.example:
        return f"data = {call(origin.example, **origin.example_options)}"
    return f"data = {call('sd.read_table', repr(origin.file_name), **origin.options)}"
