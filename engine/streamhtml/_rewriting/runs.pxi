# Short cuts for the tokens of a Run that no handler waits for.

from streamhtml._tokenizer.machine cimport describe_other_tag

ctypedef Dispatcher RunSink

include "../_tokenizer/run_loop.pxi"


cdef inline int give_start_tag(Dispatcher d, const Token* tag) except -1 nogil:
    cdef NameId name = tag.known_name
    if not only_opens(d, tag):
        return d.start_tag(tag)
    push_plain_element(d, name)
    if d.fragment.size or d.matcher.may_match(name):
        d.opened(name, tag, False)
    else:
        d.matcher.enter(name, tag.data)
        pass_on_start_tag(d, tag)
    return DATA


cdef inline int give_end_tag(Dispatcher d, const Token* tag) except -1 nogil:
    if d.fragment.size or d.stack.depth - 1 == d.pending_depth or not ends_current_element(d, tag):
        return d.end_tag(tag)
    d.matcher.close()
    write_end(d, END_TAG, tag)
    pop_element(d)
    return 0


cdef inline int give_text(Dispatcher d, const Token* text) except -1 nogil:
    return d.text(text) if d.wants_text or d.stack.top == TAG_HEAD else pass_on(d, text)
