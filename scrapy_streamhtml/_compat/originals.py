"""Reads a library's source, to tell whether the logic that we copy has changed.

A probe sees only the inputs that it tries. A digest of the original notices any change to it.
"""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

#: The fields of a syntax tree that do not affect what the code does, or that Pythons differ in.
_IGNORED_FIELDS = {"annotation", "ctx", "kind", "returns", "type_comment", "type_params"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (*_FUNCTIONS, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
#: The field in which each kind of node has the name of a variable.
_NAME_FIELDS = {ast.Name: "id", ast.arg: "arg", ast.ExceptHandler: "name", ast.FunctionDef: "name"}


class Library:
    """The source of an installed package. It is read, and never imported."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._trees: dict[str, ast.Module] = {}

    def source(self, module: str) -> str:
        """The module's text, or an empty string if there is no such file."""
        path = self._folder.joinpath(*module.split(".")[1:])
        for file in (path / "__init__.py", path.with_suffix(".py")):
            with suppress(OSError):
                return file.read_text(encoding="utf-8")
        return ""

    def digest_of_files(self, modules: Iterable[str]) -> str:
        """Tells whether the modules are exactly those of a release. This is quick."""
        return _digest(map(self.source, sorted(modules)))

    def digest_of_logic(self, module: str, name: str = "") -> str:
        """Covers a definition, and the functions and constants of its module that it uses.

        Comments, docstrings, annotations, layout and the names of local variables do not count.
        """
        if module not in self._trees:
            self._trees[module] = ast.parse(self.source(module))
            _number_locals(self._trees[module], {})
        tree = self._trees[module]
        found: list[ast.AST] = [tree]
        for part in name.split(".") if name else ():
            found = [node for owner in found for node in _definitions(owner, part)]
        for node in found:  # The list grows while it is read.
            used = {each.id for each in _walk(node) if isinstance(each, ast.Name)}
            for helper in (each for one in sorted(used) for each in _definitions(tree, one)):
                if helper not in found and not isinstance(helper, ast.ClassDef):
                    found.append(helper)
        return _digest(_label(each) for node in found for each in _walk(node))


def _number_locals(node: ast.AST, numbers: dict[str, str], depth: int = 0) -> None:
    """Renames each local variable after its place. Callers may name parameters, so those stay."""
    field = _NAME_FIELDS.get(type(node))
    if field and getattr(node, field) in numbers:
        setattr(node, field, numbers[getattr(node, field)])
    if isinstance(node, _SCOPES):
        bound = list(_bound_names(node))
        kept = {name for name, is_local in bound if not (is_local or depth)}
        names = dict.fromkeys(name for name, _ in bound if name not in kept)
        numbers = numbers | {name: f"{depth}.{index}" for index, name in enumerate(names)}
        depth += 1
    for child in ast.iter_child_nodes(node):
        _number_locals(child, numbers, depth)


def _bound_names(scope: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each name that a scope binds, and False if it is a parameter or a global."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.Global):
            yield from ((name, False) for name in node.names)
        name = getattr(node, _NAME_FIELDS.get(type(node), ""), None)
        if name and not isinstance(getattr(node, "ctx", None), ast.Load):
            yield name, not isinstance(node, ast.arg)
        if not isinstance(node, _SCOPES):
            yield from _bound_names(node)


def _definitions(owner: ast.AST, name: str) -> Iterator[ast.AST]:
    for node in getattr(owner, "body", ()):
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        if name in (getattr(node, "name", None), *(getattr(each, "id", None) for each in targets)):
            yield node


def _walk(node: object) -> Iterator[object]:
    """The nodes and plain values of a tree, with a None after each list to keep its shape."""
    if isinstance(node, list):
        for item in node:
            if not _is_docstring(item):
                yield from _walk(item)
        yield None
        return
    yield node
    if isinstance(node, ast.AST):
        for field, value in ast.iter_fields(node):
            if field not in _IGNORED_FIELDS:
                yield from _walk(value)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _label(node: object) -> str:
    return type(node).__name__ if isinstance(node, ast.AST) else ascii(node)


def _digest(texts: Iterable[str]) -> str:
    return sha256("\0".join(texts).encode()).hexdigest()[:12]
