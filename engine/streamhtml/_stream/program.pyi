from typing import final

from streamhtml._stream.tables import Tables

@final
class Program:
    def __new__(cls, tables: Tables, tree: str) -> Program: ...
    @property
    def selector_count(self) -> int: ...
