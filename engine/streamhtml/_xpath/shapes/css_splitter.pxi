# The parameters of a CSS selector are its names, its values, and the n of :nth-child(n).
#
# A translation does not just copy a value. It may put it in lower case, choose its quotes, ask
# whether it is one word, or measure it. So a stand-in has a capital letter, has an apostrophe and
# a space if the value has, and where its length matters is as long as the value.

cdef frozenset TAKE_SELECTORS = frozenset(["has", "is", "matches", "not", "where"])
cdef frozenset TAKE_A_PLACE = frozenset(
    ["nth-child", "nth-last-child", "nth-last-of-type", "nth-of-type"]
)

cdef enum:
    MOST_DIGITS = 8  # of a place. A browser treats much larger ones differently.


@cython.final
@cython.internal
cdef class CssSplitter(Splitter):
    cdef bint read_token(self) except -1:
        cdef Py_UCS4 character = self.peek()
        cdef Py_ssize_t start
        if continues_name(character):
            return self.read_name(NAMED_ELEMENTS)
        self.position += 1
        if character == "#" or (character == "." and starts_name(self.peek())):
            start = self.skip_name()
            return self.replace_value(start, self.position, is_measured=False)
        if character == "[":
            return self.read_attribute()
        if character == ":":
            return self.read_pseudo()
        return is_space(character) or character in ".*>+~,)"

    cdef Py_ssize_t skip_name(self) noexcept:
        """Returns where the name starts."""
        cdef Py_ssize_t start = self.position
        while continues_name(self.peek()):
            self.position += 1
        return start

    cdef bint read_name(self, special) except -1:
        """Reads an element's or an attribute's name. A translation knows the `special` ones."""
        cdef bint is_plain = starts_name(self.peek())
        cdef Py_ssize_t start = self.skip_name()
        cdef str name = self.query[start : self.position]
        for character in name:
            is_plain &= character < 0x80 and not is_upper(character)
        if is_plain and name not in special:
            self.replace(start, self.position, self.add(name, ASCII_NAMES))
        return start < self.position

    cdef bint read_attribute(self) except -1:
        self.skip_spaces()
        if not self.read_name(CASELESS):
            return False
        self.skip_spaces()
        if self.take("]"):
            return True
        cdef Py_UCS4 symbol = self.peek()
        self.position += symbol in "~|^$*!"
        if not (self.take("=") and self.read_value(is_measured=symbol == "$")):
            return False
        self.skip_name()  # a flag, such as the i of [a="b" i]
        self.skip_spaces()
        return self.take("]")

    cdef bint read_pseudo(self) except -1:
        self.take(":")
        cdef Py_ssize_t start = self.skip_name()
        cdef str name = self.query[start : self.position]
        if not self.take("(") or name in TAKE_SELECTORS:
            return True
        if name == "contains":
            return self.read_value(is_measured=False) and self.take(")")
        if name == "attr":
            return self.read_name(()) and self.take(")")
        if name in TAKE_A_PLACE:
            self.read_place()
        # Any other argument is kept.
        while continues_name(self.peek()) or self.peek() in " +,":
            self.position += 1
        return self.take(")")

    cdef int read_place(self) except -1:
        cdef Py_ssize_t start = self.position
        self.skip_digits()
        cdef str digits = self.query[start : self.position]
        if self.peek() == ")" and 0 < len(digits) <= MOST_DIGITS and int(digits) > 1:
            self.replace(start, self.position, self.add(digits, NUMBERS))
        return 0

    cdef bint read_value(self, bint is_measured) except -1:
        """Reads a name or a quoted string, and the whitespace around it."""
        cdef Py_ssize_t start, end
        self.skip_spaces()
        if starts_name(self.peek()):
            start = self.skip_name()
            end = self.position
        elif self.peek() in "'\"":
            start = self.position + 1
            end = self.skip_string()
        else:
            return False
        self.skip_spaces()
        return end > 0 and self.replace_value(start, end, is_measured)

    cdef bint replace_value(self, Py_ssize_t start, Py_ssize_t end, bint is_measured) except -1:
        cdef str value = self.query[start:end]
        cdef bint has_space = False, has_apostrophe = False
        for character in value:
            if character in "\\\r\n":
                return False
            has_space |= is_space(character)
            has_apostrophe |= character == "'"
        cdef str stand_in = LETTERS[len(self.parameters)] + "A"
        if has_space:
            stand_in += " "
        if has_apostrophe:
            stand_in += "'"
        if is_measured:
            stand_in = stand_in.ljust(len(value), "_")
        if value and not (is_measured and len(stand_in) > len(value)):
            self.parameters.append(value)
            self.replace(start, end, stand_in)
        return True
