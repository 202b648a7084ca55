from collections.abc import Mapping
from typing import final

from streamhtml._xpath.signatures import Function as Function
from streamhtml._xpath.syntax import Expression, Type

TOO_DEEP: str

def type_of(expression: Expression) -> Type | None: ...

@final
class Checker:
    def __new__(
        cls, namespaces: Mapping[str, str], variables: Mapping[str, Type], is_xml: bool
    ) -> Checker: ...
    @property
    def functions(self) -> set[Function]: ...
    def check(self, expression: Expression) -> Expression: ...
