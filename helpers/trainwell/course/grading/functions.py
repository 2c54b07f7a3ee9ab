"""Pick out of a student's notebook one function and what it needs, and leave the scratch work."""

import ast
import dis
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import CodeType
from typing import NamedTuple

from trainwell.practice.solved import statements_of

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Lambda)


class Statement(NamedTuple):
    source: str
    binds: set[str]  # global names; * stands for those of `from module import *`
    changes: set[str]  # as `table[0] = 1` and `table.append(1)` do
    needs: set[str]
    defines_code: bool
    is_assignment: bool
    is_stub: bool


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for instruction in dis.get_instructions(code):
        yield instruction
        if isinstance(instruction.argval, CodeType):
            yield from instructions(instruction.argval)


def changed_by(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return
    for part in ast.walk(node):
        match part:
            case (
                ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
                | ast.Attribute(value=owner, ctx=ast.Store())
                | ast.Subscript(value=owner, ctx=ast.Store())
            ):
                while isinstance(owner, ast.Attribute | ast.Subscript):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    yield owner.id


def describe(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    code = compile(source, "<cell>", "exec")
    reads = [i for i in instructions(code) if i.opname in ("LOAD_NAME", "LOAD_GLOBAL")]
    writes = [i for i in dis.get_instructions(code) if i.opname in ("STORE_NAME", "STORE_GLOBAL")]
    is_function = isinstance(node, ast.FunctionDef)
    return Statement(
        source=source,
        binds={"*"} if source.endswith(" import *") else {write.argval for write in writes},
        changes=set(changed_by(node)),
        needs={read.argval for read in reads},
        defines_code=isinstance(getattr(node, "value", node), DEFINITIONS)
        or isinstance(node, ast.Try),
        is_assignment=isinstance(node, ast.Assign | ast.If),
        is_stub=is_function and source.split("\n")[1:] == ["    raise NotImplementedError()"],
    )


def read_cell(source: str) -> list[Statement] | None:
    """None if Python cannot read it."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return [describe(node) for node in statements_of(source)]
    return None


def program_for(name: str, statements: list[Statement], given: Collection[str]) -> list[str]:
    """The statements that the function needs, in their order. `given` are the set-up's names."""

    def provides(statement: Statement, wanted: str) -> bool:
        if wanted in given:  # as in a notebook's check, only code can take a given name's place
            return wanted in statement.binds and statement.defines_code
        if wanted == name:  # not `for step in ...`, after a function called step
            return wanted in statement.binds and (statement.defines_code or statement.is_assignment)
        return wanted in statement.binds or (wanted in statement.changes and wanted not in code)

    written = [statement for statement in statements if not statement.is_stub]
    code = {n for s in written if s.defines_code for n in s.binds}  # plt.show() changes no plt
    if not any(provides(statement, name) for statement in written):
        return []
    needed, chosen = {name, "*"}, set[int]()
    while (
        more := {n for n, s in enumerate(written) if any(provides(s, w) for w in needed)} - chosen
    ):
        chosen |= more
        needed = needed.union(*(written[n].needs for n in more))
    return [written[n].source for n in sorted(chosen)]
