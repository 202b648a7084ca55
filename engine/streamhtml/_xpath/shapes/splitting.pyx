"""Splits a query into its shape and its parameters.

The shape is the query with a stand-in for each parameter, and a NUL on either side of each
stand-in. The parameters are listed in the order in which their stand-ins first appear, and then
comes the whole query. For a query with anything unusual or doubtful in it, the result is None.
"""

cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_AsUCS4, PyUnicode_FromKindAndData
from libc.string cimport memcpy

from streamhtml._base.buffer cimport Buffer

import re

from streamhtml._css.attributes import CASELESS
from streamhtml._css.pseudo_classes import NAMED_ELEMENTS

cdef enum:
    MOST_PARAMETERS = 100
    LONGEST_QUERY = 10_000

# The stand-ins for each parameter in turn. The letters are ones that XPath and CSS allow in names.
cdef tuple LETTERS = tuple([chr(0xF900 + index) for index in range(MOST_PARAMETERS)])
cdef tuple PHRASES = tuple([f"{letter} {letter}" for letter in LETTERS])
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


cdef inline Py_UCS4* room(Buffer buffer, Py_ssize_t characters) except NULL:
    return <Py_UCS4*>buffer.extend(characters * sizeof(Py_UCS4))


cdef inline str text_in(Buffer buffer):
    cdef Py_ssize_t length = buffer.size // sizeof(Py_UCS4)
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, buffer.data, length)


@cython.internal
cdef class Splitter:
    """A cursor. Each read_ method moves it past one token, or returns False to give up."""

    cdef str query
    cdef Buffer characters  # the query's, and a NUL
    cdef Py_ssize_t position
    cdef Py_ssize_t kept_from  # where the text that is not in the shape yet starts
    cdef Buffer shape
    cdef list parameters

    cdef tuple split(self, query):
        if type(query) is not str or len(<str>query) > LONGEST_QUERY:
            return None
        cdef Py_ssize_t index, length = len(<str>query)
        self.query, self.characters, self.shape, self.parameters = query, Buffer(), Buffer(), []
        PyUnicode_AsUCS4(query, room(self.characters, length + 1), length + 1, True)
        for index in range(length):
            if not is_xml(self.at(index)):
                return None
        while self.peek():
            # No token has more than two parameters.
            if len(self.parameters) > MOST_PARAMETERS - 2 or not self.read_token():
                return None
        self.keep_until(length)
        self.parameters.append(query)
        return text_in(self.shape), self.parameters

    cdef bint read_token(self) except -1:
        raise NotImplementedError

    @cython.final
    cdef inline Py_UCS4 at(self, Py_ssize_t index) noexcept:
        return (<Py_UCS4*>self.characters.data)[index]

    @cython.final
    cdef inline Py_UCS4 peek(self) noexcept:
        """NUL at the end of the query, which the position never passes."""
        return self.at(self.position)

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
        self.keep_until(start)
        cdef Py_UCS4* added = room(self.shape, len(stand_in) + 2)
        added[0] = 0
        PyUnicode_AsUCS4(stand_in, added + 1, len(stand_in) + 1, True)
        self.kept_from = end
        return 0

    @cython.final
    cdef int keep_until(self, Py_ssize_t end) except -1:
        cdef Py_ssize_t count = end - self.kept_from
        cdef const Py_UCS4* kept = <Py_UCS4*>self.characters.data + self.kept_from
        memcpy(room(self.shape, count), kept, count * sizeof(Py_UCS4))
        return 0


include "xpath_splitter.pxi"
include "css_splitter.pxi"


def split_xpath(query):
    """The shape and the parameters of an XPath, or None."""
    return XPathSplitter().split(query)


def split_css(query):
    """The shape and the parameters of a CSS selector, or None."""
    return CssSplitter().split(query)
