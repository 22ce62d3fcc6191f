"""Imports point one way, as docs/code-map.md says."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "shapdash"
LAYERS = [
    {"games"},
    {"voting", "regression", "explain"},
    {"tables"},
    {"saved"},
    {"examples"},
    {"charts"},
    {"reports"},
    {"ui", "commands"},
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("folder", sorted(set().union(*LAYERS)))
def test_a_package_imports_only_from_below(folder):
    level = next(i for i, layer in enumerate(LAYERS) if folder in layer)
    above = set().union(*LAYERS[level:]) - {folder}
    barred = {"streamlit"} - ({"streamlit"} if folder == "ui" else set()) | (
        {"plotly"} if level < 5 else set()
    )
    for path in (PACKAGE / folder).rglob("*.py"):
        for parts in imports(path):
            assert parts[0] not in barred and not (parts[0] == "shapdash" and parts[1] in above), (
                path
            )
