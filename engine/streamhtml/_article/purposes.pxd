from libc.stdint cimport int8_t, uint32_t, uint64_t

from streamhtml._article.words cimport Lexicon
from streamhtml._base.spans cimport Span
from streamhtml._tokenizer.names cimport NameId

# A set of the hints of vocabulary.py.
ctypedef uint64_t Hints

# What an element's tag and attributes say about it.
cdef struct Purpose:
    Hints hints
    uint32_t style  # a hash of its tag and its first class
    int8_t lowest, highest  # of the lexicon's weights for the words that name it


cdef Purpose purpose_of(NameId name, Span attributes, Lexicon lexicon, list keys) except *
