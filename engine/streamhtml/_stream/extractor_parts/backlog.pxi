# Puts off making Python objects while a query has very many results, and only counts them.
#
# Rows that nest in each other have a quadratic number of results. Making the millions that
# max_result allows takes many seconds, whereas counting their records takes a fraction of one. The
# count leaves out the strings' own bytes, so it refuses only what the collector would refuse too.

cdef enum:
    RESULTS_BEFORE_BACKLOG = 250_000


@cython.final
@cython.internal
cdef class Backlog:
    cdef Meter meter
    cdef list logs  # as bytes, in order
    cdef int64_t size  # of those logs
    cdef int64_t count  # the results that the collector will hold once it has read them
    cdef Buffer counts  # each row's share of that, by handle

    def __cinit__(self, Meter meter not None, list rows not None):
        self.meter = meter
        self.logs = []
        self.count = meter.result_count
        self.counts = Buffer()
        cdef Handle handle
        for handle in range(len(rows)):
            self.count_of(handle)[0] = 0 if rows[handle] is None else (<OpenRow>rows[handle]).count

    cdef int64_t* count_of(self, Handle row) except NULL:
        while self.counts.size <= row * <Py_ssize_t>sizeof(int64_t):
            (<int64_t*>self.counts.extend(sizeof(int64_t)))[0] = 0
        return <int64_t*>self.counts.data + row

    cdef int add(self, Span log) except -1:
        self.logs.append((<const char*>log.start)[:length_of(log)])
        self.size += length_of(log)
        cdef Record record
        cdef int64_t change, moved
        while length_of(log):
            memcpy(&record, log.start, sizeof(Record))
            log.start += sizeof(Record)
            change = 0
            if record.kind == ROW_BEGUN:
                change = results_in_row(record)
            elif record.kind == ROW_FORGOTTEN:
                change = -self.count_of(record.row)[0]
            elif record.kind == ROW_GIVEN:
                moved = self.count_of(record.number)[0]
                self.count_of(record.number)[0] = 0
                self.count_of(record.row)[0] += moved
            elif record.kind != COUNTED:
                change = 1
                log.start += record.number
            self.count_of(record.row)[0] += change
            self.count += change
            self.meter.check_unfinished(RESULT_OVERHEAD * (self.count - RESULTS_WITHOUT_OVERHEAD))
        return 0
