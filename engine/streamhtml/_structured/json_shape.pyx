"""Measures JSON before a library parses it, since that can be neither stopped nor limited."""

cimport cython


@cython.boundscheck(False)
@cython.wraparound(False)
def measure(str text not None):
    """Its depth, about how many values it has, and whether its strings and comments all end."""
    cdef Py_ssize_t index = 0, length = len(text), depth = 0, deepest = 0, values = 0
    cdef Py_UCS4 character
    while index < length:
        character = text[index]
        index += 1
        if character == '"':
            while index < length and text[index] != '"':
                index += 2 if text[index] == "\\" else 1
            if index >= length:
                return deepest, values, False
            index += 1
        elif character in "[{":
            depth += 1
            deepest = max(deepest, depth)
            values += 1
        elif character in "]}":
            depth -= 1
        elif character == ",":
            values += 1
        elif character == "/" and index < length and text[index] == "/":
            while index < length and text[index] not in "\r\n":
                index += 1
        elif character == "/" and index < length and text[index] == "*":
            index = text.find("*/", index + 1)
            if index < 0:
                return deepest, values, False
            index += 2
    return deepest, values, True
