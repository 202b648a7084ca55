# LxmlNesting's fast paths for the tokens of a Run, compiled together with one listener.
#
# A module that includes this file defines RunListener as its listener's class, and the inline
# functions listener_open, listener_close and listener_text, which do what its methods do
# for a token of a run inside the root element.

from streamhtml._tokenizer.machine cimport DATA, Run, describe_other_tag
from streamhtml._tree.lxml_nesting cimport (
    LxmlNesting,
    is_empty_element,
    only_adds,
    only_closes_current,
    takes_any_text,
    text_mode_after,
)

ctypedef LxmlNesting RunSink

include "../_tokenizer/run_loop.pxi"


@cython.final
cdef class FastLxmlNesting(LxmlNesting):
    cdef int read_run(self, Run* run, Meter meter) except -1 nogil:
        return give_run(self, run, meter)


cdef inline int give_start_tag(LxmlNesting nesting, const Token* tag) except -1 nogil:
    cdef NameId name = tag.known_name
    if not only_adds(nesting, tag):
        return nesting.start_tag(tag)
    nesting.stack.push(name)
    listener_open(<RunListener>nesting.listener, name, tag)
    if is_empty_element(tag):
        listener_close(<RunListener>nesting.listener, name)
        nesting.stack.pop()
        return DATA
    return text_mode_after(name)


cdef inline int give_end_tag(LxmlNesting nesting, const Token* tag) except -1 nogil:
    if not only_closes_current(nesting, tag):
        return nesting.end_tag(tag)
    listener_close(<RunListener>nesting.listener, tag.known_name)
    nesting.stack.pop()
    return 0


cdef inline int give_text(LxmlNesting nesting, const Token* text) except -1 nogil:
    if not takes_any_text(nesting):
        return nesting.text(text)
    return listener_text(<RunListener>nesting.listener, text)
