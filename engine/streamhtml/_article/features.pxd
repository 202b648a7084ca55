from libc.stdint cimport int32_t

from streamhtml._article.measures cimport Measures
from streamhtml._article.trees cimport Cursor


cdef Cursor put_features(Cursor cursor, Measures m, int32_t block) noexcept
