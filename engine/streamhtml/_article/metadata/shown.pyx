"""What a page shows its reader around the headline and the content, where bylines and dates are."""

from operator import attrgetter

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from streamhtml._article.outline cimport Block, Outline, Part
from streamhtml._article.purposes cimport Hints
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport is_continuation
from streamhtml._tokenizer.text cimport to_str

from streamhtml._article import vocabulary

#: Stands in a passage's text wherever an element starts or ends. A form feed ends a line.
PIECE_MARK = "\0"
#: The distance of the blocks at the content's end. Those at its start are all nearer.
AT_THE_END = END_DISTANCE

cdef enum:
    END_DISTANCE = 12
    # How many blocks before the headline, and into or after the content, a byline may be.
    BEFORE = 4
    INTO = 2
    AFTER = 7
    # How many blocks from the headline on are read.
    FEWEST_LINES = 9
    MOST_LINES = 30
    MOST_PASSAGES = 40
    MOST_PARTS = 40  # that are marked in one passage
    LONGEST_PASSAGE = 1000  # in bytes
    LONGEST_LINE = 400

cdef Hints ELSEWHERE = vocabulary.hints("comment related nav aside footer side popup")
cdef Hints FOOTER = vocabulary.hints("footer")
cdef object by_distance = attrgetter("distance")


@cython.final
@cython.no_gc
cdef class Passage:
    """The text of an element, or the start of a block's text. A block has no `node`."""

    cdef readonly int32_t distance  # from the headline, in rough steps of likelihood
    cdef readonly int32_t block
    cdef readonly object node
    cdef readonly str marked_text
    cdef readonly Hints hints

    @property
    def text(self):
        return self.marked_text.replace(PIECE_MARK, " ")


@cython.final
cdef class Shown:
    """`headline`, `first` and `last` are blocks, or -1. The last two are the content's ends."""

    cdef Outline outline
    cdef Buffer scratch
    cdef int32_t start, first, last, end_of_top
    cdef Hints elsewhere
    cdef list found_lines
    cdef readonly str headline

    def __cinit__(self, Outline outline not None, int32_t headline, int32_t first, int32_t last):
        if max(headline, first, last) >= outline.block_count:
            raise IndexError("there is no such block")
        self.outline = outline
        self.scratch = Buffer()
        self.headline = self.text_of(headline, LONGEST_PASSAGE) if headline >= 0 else ""
        self.start = headline if 0 <= headline <= last or last < 0 else first
        self.first, self.last = max(first, self.start), max(last, self.start)
        self.end_of_top = max(self.first + INTO + 1, self.start + FEWEST_LINES)
        # What encloses the content too, such as a "with-sidebar" wrapper, says nothing.
        self.elsewhere = ELSEWHERE & ~(outline.hints_of(self.first) if self.first >= 0 else 0)

    def lines(self):
        """The blocks where a byline may be, the likeliest first."""
        cdef int32_t end_of_top = min(self.end_of_top, self.start + MOST_LINES)
        if self.found_lines is None:
            self.found_lines = []
            self.add_lines(self.start - BEFORE, end_of_top)
            self.add_lines(max(self.last - INTO, end_of_top), self.last + AFTER)
            self.found_lines.sort(key=by_distance)
        return self.found_lines

    def marked(self, Hints wanted):
        """The short elements near the content that have one of the hints, the likeliest first."""
        cdef int32_t index
        cdef const Part* part
        cdef list found = []
        self.outline.meter.spend(self.outline.part_count // 8)
        for index in range(1, self.outline.part_count):
            part = &self.outline.parts[index]
            if part.first_block >= self.last + 2 * AFTER or len(found) == MOST_PASSAGES:
                break
            if (
                part.purpose.hints & wanted
                and part.first_block >= self.start - 2 * BEFORE
                and part.text_end - part.text_start <= LONGEST_PASSAGE
                and not self.is_elsewhere(part.first_block, part.inherited)
            ):
                text = self.marked_text(part.text_start, part.text_end, index)
                found.append(self.passage(part.first_block, part.node, text, part.purpose.hints))
        found.sort(key=by_distance)
        return found

    cdef int add_lines(self, int32_t start, int32_t end) except -1:
        cdef int32_t block
        for block in range(max(start, 0), min(end, self.outline.block_count)):
            if not self.is_elsewhere(block, self.outline.hints_of(block)):
                text, hints = self.text_of(block, LONGEST_LINE), self.outline.hints_of(block)
                self.found_lines.append(self.passage(block, None, text, hints))
        return 0

    cdef Passage passage(self, int32_t block, node, str text, Hints hints):
        cdef Passage passage = Passage.__new__(Passage)
        passage.distance = self.distance_of(block)
        passage.block, passage.node, passage.marked_text, passage.hints = block, node, text, hints
        return passage

    cdef int32_t distance_of(self, int32_t block) noexcept:
        if block < self.start:
            return 3 * (self.start - block)
        if block < self.end_of_top:
            return min(block - self.start, FEWEST_LINES - 1)
        if block >= self.last - INTO:
            return END_DISTANCE + 2 * max(block - self.last, 0)
        return 2 * END_DISTANCE

    cdef bint is_elsewhere(self, int32_t block, Hints hints) noexcept:
        """Whether it belongs to a comment, a teaser or the site, rather than to the article."""
        if self.start - 1 <= block <= min(self.first, self.start + BEFORE):
            return False
        if self.last < block <= self.last + INTO:
            hints &= ~FOOTER
        return hints & self.elsewhere != 0

    cdef str text_of(self, int32_t index, int32_t longest):
        cdef const Block* block = &self.outline.blocks[index]
        cdef int32_t end = block.text_start + min(block.text_end - block.text_start, longest)
        while end < block.text_end and is_continuation(self.outline.text_buffer.data[end]):
            end -= 1
        return self.marked_text(block.text_start, end, min(block.first_part, block.last_part))

    cdef str marked_text(self, int32_t start, int32_t end, int32_t first_part):
        """Marks where the parts from `first_part` on start and end."""
        cdef char is_cut[<int>LONGEST_PASSAGE]
        cdef int32_t index, cut, piece = start
        memset(is_cut, False, end - start)
        for index in range(first_part, min(first_part + MOST_PARTS, self.outline.part_count)):
            if self.outline.parts[index].text_start >= end:
                break
            for cut in (self.outline.parts[index].text_start, self.outline.parts[index].text_end):
                if start < cut < end:
                    is_cut[cut - start] = True
        self.scratch.size = 0
        for cut in range(start, end):
            if is_cut[cut - start]:
                self.scratch.append(self.outline.text_between(piece, cut))
                self.scratch.append_byte(0)
                piece = cut
        self.scratch.append(self.outline.text_between(piece, end))
        return to_str(self.scratch.since(0)).strip()
