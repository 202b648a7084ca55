# The C constants for the enums of syntax.pyx, and for the names of operators and functions.

cdef enum:
    NODES, BOOLEAN, NUMBER, STRING

cdef dict TYPES = {
    syntax.Type.NODES: NODES,
    syntax.Type.BOOLEAN: BOOLEAN,
    syntax.Type.NUMBER: NUMBER,
    syntax.Type.STRING: STRING,
}

cdef enum:
    CHILD, DESCENDANT, DESCENDANT_OR_SELF, FOLLOWING_SIBLING, FOLLOWING, ATTRIBUTE, NAMESPACE, SELF
    PARENT, ANCESTOR, ANCESTOR_OR_SELF, PRECEDING_SIBLING, PRECEDING

cdef dict AXES = {
    syntax.Axis.CHILD: CHILD,
    syntax.Axis.DESCENDANT: DESCENDANT,
    syntax.Axis.DESCENDANT_OR_SELF: DESCENDANT_OR_SELF,
    syntax.Axis.FOLLOWING_SIBLING: FOLLOWING_SIBLING,
    syntax.Axis.FOLLOWING: FOLLOWING,
    syntax.Axis.ATTRIBUTE: ATTRIBUTE,
    syntax.Axis.NAMESPACE: NAMESPACE,
    syntax.Axis.SELF: SELF,
    syntax.Axis.PARENT: PARENT,
    syntax.Axis.ANCESTOR: ANCESTOR,
    syntax.Axis.ANCESTOR_OR_SELF: ANCESTOR_OR_SELF,
    syntax.Axis.PRECEDING_SIBLING: PRECEDING_SIBLING,
    syntax.Axis.PRECEDING: PRECEDING,
}

cdef enum:
    NAME_TEST, ANY_NAME_TEST, NODE_TEST, TEXT_TEST, COMMENT_TEST, INSTRUCTION_TEST, NOTHING_TEST

cdef dict TESTS = {
    syntax.Test.NAME: NAME_TEST,
    syntax.Test.ANY_NAME: ANY_NAME_TEST,
    syntax.Test.NODE: NODE_TEST,
    syntax.Test.TEXT: TEXT_TEST,
    syntax.Test.COMMENT: COMMENT_TEST,
    syntax.Test.INSTRUCTION: INSTRUCTION_TEST,
    syntax.Test.NOTHING: NOTHING_TEST,
}

# Where one class implements several operations, the variant says which. PLAIN is the one that the
# class is named for.
cdef enum:
    PLAIN
    ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO
    NEGATE, FLOOR, CEILING, ROUND
    DIFFERENCE, INTERSECTION, LEADING, TRAILING
    AND, OR, LAST, SUM, AT_START, AFTER, UNSORTED, AS_MARKDOWN, LOCAL

cdef dict VARIANTS = {
    "+": ADD,
    "-": SUBTRACT,
    "*": MULTIPLY,
    "div": DIVIDE,
    "mod": MODULO,
    "unary -": NEGATE,
    "floor": FLOOR,
    "ceiling": CEILING,
    "round": ROUND,
    "set:difference": DIFFERENCE,
    "set:has-same-node": INTERSECTION,
    "set:intersection": INTERSECTION,
    "set:leading": LEADING,
    "set:trailing": TRAILING,
    "and": AND,
    "or": OR,
    "last": LAST,
    "sum": SUM,
    "starts-with": AT_START,
    "substring-after": AFTER,
    "unsorted id": UNSORTED,
    "xml local-name": LOCAL,
    function_names.LATER_OF_TYPE: AFTER,
    function_names.MARKDOWN: AS_MARKDOWN,
}
