# Evaluates a predicate on the node that is being entered.


cdef Truth evaluate(Matcher m, int32_t index) except -1 nogil:
    cdef const Test* test = &m.program.tests[index]
    if test.check == ATTRIBUTE:
        return has_attribute(m, test)
    if test.check == ALL or test.check == ANY:
        return evaluate_operands(m, test.operand, test.check == ANY)
    if test.check == NOT:
        return m.gates.negate(evaluate(m, test.operand))
    if test.check == NAME:
        return passes(test.test, m.name)
    if test.check == SIBLING_COUNT:
        return has_sibling_count(m, test)
    if test.check == EXISTS_BELOW:
        return await_match(m, test.operand)
    if test.check == REACHED:
        return is_reached(m, test.operand)
    if test.check == TYPE_COUNT:
        return compare_count(test, earlier_of_type(m) if m.name >= FIRST_ELEMENT else 0)
    if test.check == TAG_PLAN:
        return run_plan(m, test.operand, m.name, m.attributes, False)
    return await_text(m, index)


cdef Truth evaluate_operands(Matcher m, int32_t index, Truth decisive) except -1 nogil:
    cdef Truth truth = not decisive
    while index != NONE and truth != decisive:
        truth = m.gates.join(decisive, truth, evaluate(m, index))
        index = m.program.tests[index].sibling
    return truth


cdef inline bint find_own(Matcher m, Span name, Attribute* found) noexcept nogil:
    if m.tree_kind == XML_TREE:
        return find_xml_attribute(m.attributes, name, found)
    return find_attribute(m.attributes, name, found)


cdef inline Span value_of(Matcher m, const Attribute* attribute) noexcept nogil:
    return lxml_value(attribute) if m.tree_kind == LXML_TREE else attribute.value


cdef inline int has_attribute(Matcher m, const Test* test) except -1 nogil:
    cdef Attribute found
    if not may_pass(m.attributes, test.clue) or not find_own(m, test.name, &found):
        return False
    if test.match == EXISTS:
        return True
    cdef Span value = value_of(m, &found)
    m.scratch.size = 0
    view_decoded(&value, ATTRIBUTE_VALUE | m.names.decoding, m.scratch)
    return value_matches(value, test.match, test.value)


cdef bint has_sibling_count(Matcher m, const Test* test) noexcept nogil:
    cdef Handle entry = first_in_reach(m, test.operand)
    cdef int64_t count = 0
    if entry:
        count = entry_at(m, entry).count + (m.gates.now(entry_at(m, entry).truth) == TRUE)
    return compare_count(test, count)


cdef inline bint compare_count(const Test* test, int64_t count) noexcept nogil:
    count += test.offset
    return compare(test.match, count % test.modulus if test.modulus else count, test.bound)


cdef Truth await_match(Matcher m, int32_t step) except -1 nogil:
    cdef StepState* state = state_of(m, step)
    if state.gate_serial != m.serial:
        state.gate = m.gates.open(TRUE)
        state.gate_serial = m.serial
        plan_change(m, WAIT, step, NO_OWNER, state.gate)
    return state.gate


cdef inline Truth is_reached(Matcher m, int32_t probe) noexcept nogil:
    cdef Handle entry = first_in_reach(m, probe)
    return m.gates.now(entry_at(m, entry).truth) if entry else FALSE


cdef int run_plan(Matcher m, int32_t plan, NameId name, Span source, bint is_text) except -1 nogil:
    """Tests one node with the XPath evaluator. `source` is its attributes, or else its text."""
    cdef Node node
    with gil:
        if m.lone_node is None:
            m.lone_node = new_arena(m.tree_kind, m.names.decoding)
            m.lone_node.names = m.names
        m.lone_node.count = 0
        m.lone_node.set_source(None, source)
        node = m.lone_node.add(
            name, NO_NODE, 0, length_of(source), DECODED if is_text else 0, m.meter
        )
        return (<Plan>m.program.plans[plan]).evaluate(m.lone_node, node, INFINITY, None)
