# The parameters of an XPath are its name tests, its strings and its numbers.
#
# The shape keeps what the compiler reads wherever it stands: the numbers 0 and 1, whether a string
# is blank, the whitespace around its text, whether it is one word, and which texts are equal.
# steering.py deals with what the compiler reads only in some places.


@cython.final
@cython.internal
cdef class XPathSplitter(Splitter):
    # After an operand, a name or a star is an operator.
    cdef bint after_operand
    cdef int lengths[MOST_PARAMETERS]  # of each parameter, or 0 if it is a number

    cdef bint read_token(self) except -1:
        cdef Py_UCS4 character = self.peek()
        if starts_name(character) or character == "$":
            return self.read_name()
        if character in "'\"":
            return self.start_operand() and self.read_string()
        if is_digit(character) or (character == "." and is_digit(self.at(self.position + 1))):
            return self.start_operand() and self.read_number()
        self.position += 1
        if character == ".":
            self.take(".")
            return self.start_operand()
        if character == "*":
            self.after_operand = not self.after_operand
        elif not is_space(character):
            self.after_operand = character in ")]"
        return character != ":" or self.take(":")

    cdef inline bint start_operand(self) noexcept:
        """False if an operator is due."""
        self.after_operand = not self.after_operand
        return self.after_operand

    cdef bint read_name(self) except -1:
        cdef Py_ssize_t start = self.position
        # A variable, a name with a prefix and a name outside ASCII are kept.
        cdef bint is_plain = not self.take("$")
        while continues_name(self.peek()) or self.peek() == "." or self.is_at_prefix_end():
            is_plain &= self.peek() != ":" and self.peek() < 0x80
            self.position += 1
        cdef Py_ssize_t end = self.position
        if not self.start_operand():
            return self.query[start:end] in ("and", "or", "div", "mod")
        self.skip_spaces()
        if is_plain and self.peek() not in "(:":
            self.replace_text(start, end, is_word=True)
        return True

    cdef inline bint is_at_prefix_end(self) noexcept:
        return self.peek() == ":" and starts_name(self.at(self.position + 1))

    cdef bint read_string(self) except -1:
        cdef Py_ssize_t start = self.position + 1
        cdef Py_ssize_t end = self.skip_string()
        if not end:
            return False
        while start < end and is_space(self.at(start)):
            start += 1
        while start < end and is_space(self.at(end - 1)):
            end -= 1
        cdef bint is_word = True, has_plain_space = False
        cdef Py_ssize_t index
        for index in range(start, end):
            is_word &= not is_space(self.at(index))
            has_plain_space |= self.at(index) == " "
        # The stand-in for several words has a plain space, which the text must have too.
        if start < end and (is_word or has_plain_space):
            self.replace_text(start, end, is_word)
        return True

    cdef int replace_text(self, Py_ssize_t start, Py_ssize_t end, bint is_word) except -1:
        cdef str text = self.query[start:end]
        cdef tuple stand_ins = LETTERS if is_word else PHRASES
        cdef Py_ssize_t index
        for index in range(len(self.parameters)):
            if self.lengths[index] == end - start and <str>self.parameters[index] == text:
                return self.replace(start, end, stand_ins[index])
        self.lengths[len(self.parameters)] = end - start
        return self.replace(start, end, self.add(text, stand_ins))

    cdef bint read_number(self) except -1:
        cdef Py_ssize_t start = self.position
        self.skip_digits()
        if self.take("."):
            self.skip_digits()
        cdef str text = self.query[start : self.position]
        if float(text) not in (0.0, 1.0):
            self.replace(start, self.position, self.add(text, NUMBERS))
        return not starts_name(self.peek())  # as in 1e3
