"""Imports run down the layers, and each library is one that the package asks for."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "helpers" / "trainwell"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
LAYERS = [
    {"course"},
    {"tables", "clinic"},
    {"practice"},
    {"lesson", "plots"},
    {"models"},
    {"datasets"},
    {"files", "spreadsheet"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
PROVIDERS = packages_distributions()
each_module = pytest.mark.parametrize(
    "module",
    [p.relative_to(PACKAGE) for p in sorted(PACKAGE.rglob("*.py")) if p != PACKAGE / "__init__.py"],
    ids=Path.as_posix,
)


def imports(source):
    """Each imported name, as a list of its parts."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "A relative import would escape these tests."
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def imports_of(module):
    return list(imports((PACKAGE / module).read_text(encoding="utf-8")))


def undeclared(names, requirements):
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    libraries = {name[0] for name in names} - sys.stdlib_module_names - {"trainwell"}
    return [
        library
        for library in libraries
        if not declared & set(map(canonicalize_name, PROVIDERS.get(library, [])))
    ]


@each_module
def test_imports_run_downwards(module):
    own = DEPTH[module.parts[0].removesuffix(".py")]
    used = {name[1] for name in imports_of(module) if name[0] == "trainwell"}
    assert [name for name in used if DEPTH[name] < own] == []


@each_module
def test_only_the_models_need_numba(module):
    if {"numba", "llvmlite"} & {name[0] for name in imports_of(module)}:
        assert module.parts[0] == "models"


@each_module
def test_every_library_is_declared(module):
    assert undeclared(imports_of(module), PROJECT["dependencies"]) == []


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("notebooks/**/[0-9]*.ipynb")), ids=lambda path: path.stem
)
def test_every_library_of_a_notebook_is_declared(path):
    cells = nbformat.read(path, 4).cells
    source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert undeclared(imports(source), PROJECT["dependencies"]) == []
