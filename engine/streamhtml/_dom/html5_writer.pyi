VOID_ELEMENTS: list[str]
RAW_TEXT_ELEMENTS: list[str]
