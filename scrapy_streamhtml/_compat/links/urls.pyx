"""Joins and escapes ordinary URLs with exactly the results of urllib and w3lib.

A URL is ordinary if those would only concatenate and percent-encode it. Anything that they would
interpret, or that their versions treat differently, is left to them: user names, IPv6 and
international hosts, dot segments within a path, control characters and backslashes.
"""

from cpython.exc cimport PyErr_Clear
from libc.stdint cimport uint8_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport (
    find_any,
    find_byte,
    find_text,
    is_alpha,
    is_alphanumeric,
    length_of,
    span,
    span_at,
    starts_with,
    word,
)
from streamhtml._tokenizer.text cimport to_str

import codecs
import string
from functools import lru_cache
from urllib.parse import urljoin

from w3lib.url import canonicalize_url, safe_url_string

cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Py_ssize_t* size)

include "url_parts.pxi"
include "joining.pxi"
include "escaping.pxi"
include "canonical.pxi"
