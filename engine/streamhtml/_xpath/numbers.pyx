"""Numbers to and from text as libxml2 does it, which is not quite as XPath 1.0 says.

Spiders keep what these return, so the last digit has to be the same.
"""

from libc.math cimport NAN, fabs, floor, isinf, isnan, log10, pow

from streamhtml._base.spans cimport Bytes, is_digit, span_of, to_lower

cdef enum:
    SIGNIFICANT_DIGITS = 15
    FRACTION_DIGITS_READ = 20  # after the leading zeros
    LARGEST_EXPONENT = 1000000


def parse_number(str text not None):
    cdef bytes encoded = text.encode()
    return to_number(span_of(encoded))


cdef double to_number(Span text) noexcept nogil:
    cdef Bytes p = text.start
    cdef Bytes end = text.end
    cdef double value = 0
    while p < end and is_xml_space(p[0]):
        p += 1
    while p < end and is_xml_space(end[-1]):
        end -= 1
    cdef bint negative = p < end and p[0] == c'-'
    p += negative
    if not (p < end and is_digit(p[0]) or end - p > 1 and p[0] == c'.' and is_digit(p[1])):
        return NAN

    while p < end and is_digit(p[0]):
        value = value * 10 + (p[0] - c'0')
        p += 1
    if p < end and p[0] == c'.':
        p += 1
        value += read_fraction(&p, end)
    if p < end and to_lower(p[0]) == c'e':
        p += 1
        value *= pow(10, read_exponent(&p, end))
    if p < end:
        return NAN
    return -value if negative else value


cdef double read_fraction(Bytes* cursor, Bytes end) noexcept nogil:
    cdef Bytes p = cursor[0]
    cdef double digits = 0
    cdef Py_ssize_t places = 0
    cdef int significant = 0
    while p < end and is_digit(p[0]):
        if significant < FRACTION_DIGITS_READ:
            digits = digits * 10 + (p[0] - c'0')
            places += 1
            significant += digits != 0
        p += 1
    cursor[0] = p
    return digits / pow(10, places)


cdef int read_exponent(Bytes* cursor, Bytes end) noexcept nogil:
    cdef Bytes p = cursor[0]
    cdef int exponent = 0
    cdef bint negative = p < end and p[0] == c'-'
    p += negative or (p < end and p[0] == c'+')
    while p < end and is_digit(p[0]):
        if exponent < LARGEST_EXPONENT:
            exponent = exponent * 10 + (p[0] - c'0')
        p += 1
    cursor[0] = p
    return -exponent if negative else exponent


cdef str format_number(double number):
    cdef double size = fabs(number)
    cdef int magnitude
    if isnan(number):
        return "NaN"
    if isinf(number):
        return "Infinity" if number > 0 else "-Infinity"
    if number == floor(number) and -2147483647 <= number <= 2147483646:
        return str(<long>number)
    if size > 1e9 or size < 1e-5:
        digits, _, exponent = format(number, f".{SIGNIFICANT_DIGITS - 1}e").partition("e")
        return f"{digits.rstrip('0').rstrip('.')}e{exponent}"
    magnitude = <int>log10(size)
    places = SIGNIFICANT_DIGITS - magnitude - (magnitude > 0)
    return format(number, f".{places}f").rstrip("0").rstrip(".")
