# The log of results, which is written without the GIL and read by the collector.

cdef enum:
    ROW_BEGUN  # `number` is how many fields it has; their selectors start at `selector`
    ROW_GIVEN  # `number` is the handle of the row to append to the field
    ROW_FORGOTTEN
    COUNTED  # `number` is the count
    # `number` is the length of the bytes that follow. The record's kind also holds the decoding
    # flags.
    VALUE

cdef enum:
    DECODING_SHIFT = 3
    # One end tag can release gigabytes, so a longer log does not wait for the end of the chunk.
    LONGEST_LOG = 1 << 24

cdef packed struct Record:
    int32_t kind
    Handle row
    int32_t selector
    uint32_t moment
    int64_t number


cdef inline int write_record(
    Extractor x, int32_t kind, Handle row, int32_t selector, int64_t number
) except -1 nogil:
    (<Record*>x.log.extend(sizeof(Record)))[0] = Record(kind, row, selector, x.moment, number)
    return collect(x) if x.log.size > LONGEST_LOG else 0


cdef inline int write_value(Extractor x, Handle handle, Span value, int decoding) except -1 nogil:
    cdef Slot* slot = slot_at(x, handle)
    cdef int32_t kind = VALUE | decoding << DECODING_SHIFT
    cdef Record* record = <Record*>x.log.extend(sizeof(Record) + length_of(value))
    record[0] = Record(kind, slot.row, slot.owner.selector, x.moment, length_of(value))
    memcpy(record + 1, value.start, length_of(value))
    return collect(x) if x.log.size > LONGEST_LOG else 0


cdef int collect(Extractor x) except -1 with gil:
    return empty_log(x)


cdef int empty_log(Extractor x) except -1:
    """The size is reset first, so that no record is read again after an error."""
    cdef Span log = x.log.since(0)
    x.log.size = 0
    return 0 if x.collector is None else x.collector.read(log)
