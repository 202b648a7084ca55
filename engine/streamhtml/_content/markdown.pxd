from streamhtml._base.meter cimport Meter
from streamhtml._content.addresses cimport Addresses
from streamhtml._content.rendering cimport Rendering
from streamhtml._tokenizer.names cimport Names


cdef Rendering new_markdown(Names names, Meter meter, Addresses addresses)
cdef void keep_for_reuse(Rendering markdown) noexcept
