# Makes Python objects from the log, and charges them to max_result.
#
# What is charged is what the collector holds. A row that turns out not to match is refunded, and
# so are the items that an iterator has passed on. The log is the same however the page was split,
# and so is the record at which the limit is passed.


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class OpenRow:
    cdef list fields
    cdef int32_t first_selector
    cdef int64_t size, count  # its share of the meter's results


cdef inline int64_t results_in_row(Record begun) noexcept:
    """What a row counts as by itself: one result, and one more for every two fields."""
    return 1 + begun.number // 2


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Collector:
    cdef Schema schema
    cdef Meter meter
    cdef OpenRow page
    cdef list rows  # by handle
    cdef Buffer scratch
    # For an iterator, the items that became ready at one moment count as the result of one call.
    cdef bint is_iterated
    cdef uint32_t moment
    cdef Py_ssize_t earlier_items
    cdef Backlog backlog

    def __cinit__(self, Schema schema not None, Meter meter not None):
        self.schema = schema
        self.meter = meter
        self.rows = []
        self.scratch = Buffer()

    cdef int read(self, Span log) except -1:
        if self.backlog is None:
            if self.is_iterated or self.meter.result_count < RESULTS_BEFORE_BACKLOG:
                return self.build(log)
            self.backlog = Backlog(self.meter, self.rows)
        self.backlog.add(log)
        return self.catch_up() if self.backlog.size > self.meter.max_result // 2 else 0

    cdef int catch_up(self) except -1:
        if self.backlog is None:
            return 0
        cdef list logs = self.backlog.logs[::-1]
        self.backlog = None
        while logs:
            log = logs.pop()
            self.build(span_of(log))
        return 0

    cdef int build(self, Span log) except -1:
        cdef Record record
        cdef OpenRow row, inner
        while length_of(log):
            memcpy(&record, log.start, sizeof(Record))
            log.start += sizeof(Record)
            if self.is_iterated and record.moment != self.moment:
                self.moment = record.moment
                self.earlier_items = len(self.page.fields[0])
                self.refund(self.page)
            if record.kind == ROW_BEGUN:
                self.begin_row(record)
                continue
            row = <OpenRow>self.rows[record.row]
            if record.kind == ROW_FORGOTTEN:
                self.refund(row)
                self.rows[record.row] = None
                continue
            if record.kind == COUNTED:
                row.fields[record.selector - row.first_selector] = record.number
                continue
            if record.kind == ROW_GIVEN:
                inner = <OpenRow>self.rows[record.number]
                value = inner.fields
                row.size += inner.size
                row.count += inner.count
                inner.size = inner.count = 0
            else:
                value = self.value(record, span_at(log.start, record.number))
                log.start += record.number
                self.charge(row, size_of_text(<str>value))
            (<list?>row.fields[record.selector - row.first_selector]).append(value)
        return 0

    cdef inline int charge(self, OpenRow row, int64_t size) except -1:
        cdef int64_t before = self.meter.result_size
        if self.is_iterated:
            try:
                self.meter.charge_result(size)
            except ResultTooLarge:
                del self.page.fields[0][self.earlier_items:]
                raise
        else:
            self.meter.charge_result(size)
        row.size += self.meter.result_size - before
        row.count += 1
        return 0

    cdef inline void refund(self, OpenRow row) noexcept:
        self.meter.result_size -= row.size
        self.meter.result_count -= row.count
        row.size = row.count = 0

    cdef int begin_row(self, Record record) except -1:
        cdef OpenRow row = OpenRow.__new__(OpenRow)
        cdef int32_t selector
        row.first_selector = record.selector
        row.fields = [
            0 if self.schema.output(selector).kind == COUNT else []
            for selector in range(record.selector, record.selector + <int32_t>record.number)
        ]
        while len(self.rows) <= record.row:
            self.rows.append(None)
        self.rows[record.row] = row
        if self.page is None:
            self.page = row
        else:
            for _ in range(results_in_row(record)):
                self.charge(row, 0)
        return 0

    cdef str value(self, Record record, Span raw):
        cdef int decoding = record.kind >> DECODING_SHIFT
        self.scratch.size = 0
        if self.schema.output(record.selector).reading != NORMALIZED_TEXT:
            return decode(raw, decoding, self.scratch)
        append_decoded(self.scratch, raw, decoding)
        self.scratch.size = normalize_space(self.scratch.data, self.scratch.size)
        return to_str(self.scratch.since(0))
