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


def imports(path, package):
    """Each imported name in full, as a list of its parts."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            own = path.relative_to(package.parent).parts[: -node.level] if node.level else ()
            module = [*own, *(node.module.split(".") if node.module else ())]
            yield from ([*module, alias.name] for alias in node.names)


def wrong_imports(package, folder):
    level = next(i for i, layer in enumerate(LAYERS) if folder in layer)
    barred = {("shapdash", other) for other in set().union(*LAYERS[level:]) - {folder}}
    barred |= set() if folder == "ui" else {("streamlit",)}
    barred |= {("plotly",)} if level < LAYERS.index({"charts"}) else set()
    paths = list((package / folder).rglob("*.py"))
    assert paths, f"{folder} has no code to check"
    return [
        ".".join(parts)
        for path in paths
        for parts in imports(path, package)
        if {tuple(parts[:1]), tuple(parts[:2])} & barred
    ]


def test_every_package_has_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set().union(*LAYERS)


@pytest.mark.parametrize("folder", sorted(set().union(*LAYERS)))
def test_a_package_imports_only_from_below(folder):
    assert wrong_imports(PACKAGE, folder) == []


@pytest.mark.parametrize(
    "line",
    [
        "import streamlit as st",
        "from plotly.graph_objects import Figure",
        "from shapdash import reports",
        "def late():\n    from shapdash.ui.show import chart",
        "from ...saved import formats",
    ],
)
def test_a_broken_rule_is_found(tmp_path, line):
    (folder := tmp_path / "shapdash" / "tables" / "cells").mkdir(parents=True)
    (folder / "new.py").write_text(f"from shapdash.games import game\n{line}\n")
    assert len(wrong_imports(tmp_path / "shapdash", "tables")) == 1
