"""Turns the values that were found into a query's result."""

from streamhtml.errors import ConversionError, MissingField
from streamhtml.extraction._strings import is_miss
from streamhtml.extraction.fields import Kind

cdef object FIRST = Kind.FIRST, EVERY = Kind.EVERY, COUNT = Kind.COUNT, ROWS = Kind.ROWS


cpdef dict build_result(tuple fields, list found, str prefix=""):
    """`prefix` names the rows that these fields are in, for errors."""
    if len(fields) != len(found):
        raise ValueError("each field needs one value")
    cdef dict result = {}
    cdef Py_ssize_t index
    for index, (name, field) in enumerate(fields):
        result[name] = build_field(field, found[index], prefix, name)
    return result


cdef object build_field(field, values, str prefix, name):
    kind = field.kind
    if field.required and is_miss(field.selector, values):
        raise MissingField(prefix + name, field.selector)
    if not values:
        default = field.default
        if default is not None or kind is FIRST:
            return default
    if kind is FIRST:
        return converted(field.convert, values[0], prefix, name)
    if kind is COUNT:
        return converted(field.convert, values, prefix, name)
    if kind is EVERY and field.convert is None:
        return values
    return [build_item(field, value, prefix, name) for value in values]


cpdef object build_item(field, value, str prefix, name):
    """One item of the list that every() or rows() gives."""
    if field.kind is ROWS:
        value = build_result(field.fields, value, f"{prefix}{name}.")
        if field.item is not None:
            try:
                value = field.item(**value)
            except Exception as error:
                raise conversion_error(prefix + name, value, error) from error
    return converted(field.convert, value, prefix, name)


cdef object converted(convert, value, str prefix, name):
    if convert is None:
        return value
    try:
        return convert(value)
    except Exception as error:
        raise conversion_error(prefix + name, value, error) from error


cdef object conversion_error(path, value, error):
    return ConversionError(path, value, f"{type(error).__name__}: {error}")
