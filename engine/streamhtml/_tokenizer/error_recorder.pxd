cimport cython

from streamhtml._tokenizer.machine cimport Sink


@cython.final
cdef class ErrorRecorder(Sink):
    cdef Sink sink
    cdef list errors
    cdef object position  # of the next token
    cdef bytes last_data  # the end of the last token, if that was text in the data state
    cdef bytes open_name  # the start of a "&name" that the last token ended in
