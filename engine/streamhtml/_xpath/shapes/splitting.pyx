"""Splits a query into its shape and its parameters.

The shape is a tuple that alternates between text that is kept and stand-ins, so that joining it
gives a query. The parameters are listed in the order in which their stand-ins first appear. For
a query with anything unusual or doubtful in it, the result is None.
"""

cimport cython

import re

from streamhtml._xpath.css.attributes import CASELESS
from streamhtml._xpath.css.pseudo_classes import NAMED_ELEMENTS

cdef enum:
    MOST_PARAMETERS = 100
    LONGEST_QUERY = 10_000

# The stand-ins for each parameter in turn. The letters are ones that XPath and CSS allow in names.
cdef tuple LETTERS = tuple([chr(0xF900 + index) for index in range(MOST_PARAMETERS)])
cdef tuple ASCII_NAMES = tuple([f"zq{index}q" for index in range(MOST_PARAMETERS)])
cdef tuple NUMBERS = tuple([f"70707{index:02}5" for index in range(MOST_PARAMETERS)])

#: Finds text that could be mistaken for a stand-in.
LIKE_A_STAND_IN = re.compile("[\uf900-\uf9ff]|[zZ][qQ][0-9]|70707")


cdef inline bint is_space(Py_UCS4 character) noexcept:
    return character in " \t\r\n"


cdef inline bint is_digit(Py_UCS4 character) noexcept:
    return "0" <= character <= "9"


cdef inline bint is_upper(Py_UCS4 character) noexcept:
    return "A" <= character <= "Z"


cdef inline bint starts_name(Py_UCS4 character) noexcept:
    return "a" <= character <= "z" or is_upper(character) or character == "_" or character > 0x7F


cdef inline bint continues_name(Py_UCS4 character) noexcept:
    return starts_name(character) or is_digit(character) or character == "-"


cdef inline bint is_xml(Py_UCS4 character) noexcept:
    if character < " ":
        return is_space(character)
    return not (0xD800 <= character <= 0xDFFF or 0xFFFE <= character <= 0xFFFF)


@cython.internal
cdef class Splitter:
    """A cursor. Each read_ method moves it past one token, or returns False to give up."""

    cdef str query
    cdef Py_ssize_t position
    cdef Py_ssize_t kept_from  # where the text that is not in the shape yet starts
    cdef list shape, parameters

    cdef tuple split(self, query):
        if type(query) is not str or len(<str>query) > LONGEST_QUERY:
            return None
        self.query, self.shape, self.parameters = query, [], []
        for character in self.query:
            if not is_xml(character):
                return None
        while self.peek():
            # No token has more than two parameters.
            if len(self.parameters) > MOST_PARAMETERS - 2 or not self.read_token():
                return None
        self.shape.append(self.query[self.kept_from :])
        return tuple(self.shape), self.parameters

    cdef bint read_token(self) except -1:
        raise NotImplementedError

    @cython.final
    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef inline Py_UCS4 peek(self, Py_ssize_t ahead=0) noexcept:
        """Zero at the end of the query."""
        if self.position + ahead >= len(self.query):
            return 0
        return self.query[self.position + ahead]

    @cython.final
    cdef inline bint take(self, Py_UCS4 symbol) noexcept:
        if self.peek() != symbol:
            return False
        self.position += 1
        return True

    @cython.final
    cdef inline void skip_spaces(self) noexcept:
        while is_space(self.peek()):
            self.position += 1

    @cython.final
    cdef inline void skip_digits(self) noexcept:
        while is_digit(self.peek()):
            self.position += 1

    @cython.final
    cdef Py_ssize_t skip_string(self) noexcept:
        """Moves past a quoted string, and returns where its text ends. 0 if it is unfinished."""
        cdef Py_UCS4 quote = self.peek()
        self.position += 1
        while self.peek():
            if self.take(quote):
                return self.position - 1
            self.position += 1
        return 0

    @cython.final
    cdef str add(self, str parameter, tuple stand_ins):
        """Notes a new parameter, and returns its stand-in."""
        self.parameters.append(parameter)
        return stand_ins[len(self.parameters) - 1]

    @cython.final
    cdef int replace(self, Py_ssize_t start, Py_ssize_t end, str stand_in) except -1:
        self.shape.append(self.query[self.kept_from : start])
        self.shape.append(stand_in)
        self.kept_from = end
        return 0


include "xpath_splitter.pxi"
include "css_splitter.pxi"


def split_xpath(query):
    """The shape and the parameters of an XPath, or None."""
    return XPathSplitter().split(query)


def split_css(query):
    """The shape and the parameters of a CSS selector, or None."""
    return CssSplitter().split(query)
