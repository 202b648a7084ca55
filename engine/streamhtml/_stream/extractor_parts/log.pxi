# The log of results, and the objects that are made from it.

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

cdef struct Record:
    int32_t kind
    Handle row
    int32_t selector
    int64_t number


cdef inline int write_record(Extractor x, Record record) except -1 nogil:
    memcpy(x.log.extend(sizeof(Record)), &record, sizeof(Record))
    return 0


cdef inline int write_value(Extractor x, Handle handle, Span value, int decoding) except -1 nogil:
    cdef Slot* slot = slot_at(x, handle)
    cdef int32_t kind = VALUE | decoding << DECODING_SHIFT
    cdef Record record = Record(kind, slot.row, slot.owner.selector, length_of(value))
    cdef uint8_t* written = <uint8_t*>x.log.extend(sizeof(Record) + length_of(value))
    memcpy(written, &record, sizeof(Record))
    memcpy(written + sizeof(Record), value.start, length_of(value))
    return 0


@cython.final
cdef class OpenRow:
    cdef list fields
    cdef int32_t first_selector


@cython.final
cdef class Collector:
    cdef Schema schema
    cdef list page
    cdef list rows  # by handle
    cdef Buffer scratch

    def __cinit__(self, Extractor extractor not None):
        self.schema = extractor.schema
        self.rows = []
        self.scratch = Buffer()

    cdef int read(self, Span log) except -1:
        cdef Record record
        cdef OpenRow row
        while length_of(log):
            memcpy(&record, log.start, sizeof(Record))
            log.start += sizeof(Record)
            if record.kind == ROW_BEGUN:
                self.begin_row(record)
                continue
            if record.kind == ROW_FORGOTTEN:
                self.rows[record.row] = None
                continue
            row = <OpenRow>self.rows[record.row]
            if record.kind == COUNTED:
                row.fields[record.selector - row.first_selector] = record.number
                continue
            if record.kind == ROW_GIVEN:
                value = (<OpenRow>self.rows[record.number]).fields
            else:
                value = self.value(record, span_at(log.start, record.number))
                log.start += record.number
            (<list?>row.fields[record.selector - row.first_selector]).append(value)
        return 0

    cdef int begin_row(self, Record record) except -1:
        cdef OpenRow row = OpenRow.__new__(OpenRow)
        cdef int32_t selector
        row.first_selector = record.selector
        row.fields = [
            0 if self.schema.output(selector).kind == COUNT else []
            for selector in range(record.selector, record.selector + <int32_t>record.number)
        ]
        if self.page is None:
            self.page = row.fields
        while len(self.rows) <= record.row:
            self.rows.append(None)
        self.rows[record.row] = row
        return 0

    cdef str value(self, Record record, Span raw):
        cdef int decoding = record.kind >> DECODING_SHIFT
        self.scratch.size = 0
        if self.schema.output(record.selector).reading != NORMALIZED_TEXT:
            return decode(raw, decoding, self.scratch)
        append_decoded(self.scratch, raw, decoding)
        self.scratch.size = normalize_space(self.scratch.data, self.scratch.size)
        return to_str(self.scratch.since(0))
