"""A Griffe extension that completes what mkdocstrings reads from the sources."""

import inspect
import pkgutil
import re
from typing import Any

import griffe

SPHINX_ROLE = re.compile(r":(?:attr|class|data|exc|func|meth|mod):`~?")


class CompleteReference(griffe.Extension):
    def on_object(self, *, obj: griffe.Object, **_: Any) -> None:
        """Shows a reference such as :class:`Query` as plain code."""
        if obj.docstring:
            obj.docstring.value = SPHINX_ROLE.sub("`", obj.docstring.value)

    def on_class_members(self, *, cls: griffe.Class, **_: Any) -> None:
        """In the source, `css = fast.list_css` looks like an attribute. Shows it as a method."""
        if cls.analysis != "static":
            return
        for name, member in list(cls.members.items()):
            if isinstance(member, griffe.Attribute) and isinstance(member.value, griffe.Expr):
                value = getattr(_at_run_time(cls), name, None)
                if inspect.isroutine(value) and callable(value):
                    cls.set_member(name, _method(name, value))


def _at_run_time(cls: griffe.Class) -> object:
    """None for a class that only a type checker sees."""
    try:
        return pkgutil.resolve_name(cls.path)
    except AttributeError:
        return None


def _method(name: str, function: Any) -> griffe.Function:
    # The first parameter is the instance.
    _, *parameters = inspect.signature(function).parameters.values()
    docstring = inspect.getdoc(function)
    return griffe.Function(
        name,
        parameters=griffe.Parameters(*map(_parameter, parameters)),
        docstring=griffe.Docstring(docstring) if docstring else None,
    )


def _parameter(parameter: inspect.Parameter) -> griffe.Parameter:
    return griffe.Parameter(
        parameter.name,
        kind=griffe.ParameterKind[parameter.kind.name.lower()],
        default=None if parameter.default is parameter.empty else repr(parameter.default),
    )
