"""Conditions that depend on later input, as a circuit of AND and OR gates.

`li:has(.sale) > a` matches a link only if its `li` turns out to contain a `.sale`. That condition
is a gate, and the link waits on it. A gate *settles* when its value becomes known, and is then
disconnected, so the circuit holds only what is undecided.
"""

cimport cython

from streamhtml._stream.pool cimport pop_handle, push_handle

# Connects one gate's output to another gate's input. It is in a doubly linked list at each end, and
# its arrays are indexed by INPUTS or OUTPUTS.
cdef struct Wire:
    Handle gate[2]  # the gate that it feeds, and the gate that it comes from
    Handle previous[2]
    Handle next[2]


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Gates:
    """Every operation is amortized O(1), and none recurses.

    Gates are reference counted. There is a reference for each keep(), one for each outgoing wire,
    and a temporary one from open() until forget_temporaries(). A settled gate has no wires.
    """

    def __cinit__(self):
        self.temporary = Buffer()
        self.settled = Buffer()

    cdef Truth open(self, Truth decisive) except -1 nogil:
        """A gate that takes inputs until it is sealed."""
        if self.gates is None:
            make_pools(self)
        cdef Truth gate = self.gates.take()
        self.at(gate).references = self.at(gate).waiting = 1
        self.at(gate).state = PENDING
        self.at(gate).decisive = decisive
        push_handle(self.temporary, gate)
        return gate

    cdef int connect(self, Truth source, Truth gate) except -1 nogil:
        source = self.now(source)
        if self.now(gate) < PENDING:
            return 0
        self.at(gate).waiting += 1
        if source < PENDING:
            hear(self, gate, source)
            return propagate(self)
        cdef Handle wire = self.wires.take()
        attach(self, wire, INPUTS, gate)
        attach(self, wire, OUTPUTS, self.keep(source))
        return 0

    cdef int seal(self, Truth gate) except -1 nogil:
        if self.now(gate) >= PENDING:
            hear(self, gate, not self.at(gate).decisive)
            propagate(self)
        return 0

    cdef Truth join(self, Truth decisive, Truth left, Truth right) except -1 nogil:
        left = self.now(left)
        right = self.now(right)
        if left == decisive or right == decisive:
            return decisive
        if left < PENDING or left == right:
            return right
        if right < PENDING:
            return left
        cdef Truth gate = self.open(decisive)
        self.connect(left, gate)
        self.connect(right, gate)
        self.seal(gate)
        return gate

    cdef Truth negate(self, Truth truth) except -1 nogil:
        truth = self.now(truth)
        if truth < PENDING:
            return not truth
        cdef Truth gate = self.watch(truth, 0)
        self.at(gate).inverted = True
        return gate

    cdef Truth watch(self, Truth truth, Handle watcher) except -1 nogil:
        """A new gate with the same value as a pending `truth`.

        If it has a watcher, it is added to `settled` when it settles.
        """
        cdef Truth gate = self.open(TRUE)
        self.at(gate).watcher = watcher
        self.connect(truth, gate)
        self.seal(gate)
        return gate

    cdef int drop(self, Truth gate) except -1 nogil:
        let_go(self, gate)
        return propagate(self)

    cdef int forget_temporaries(self) except -1 nogil:
        while self.temporary.size:
            self.drop(pop_handle(self.temporary))
        return 0


cdef int make_pools(Gates gates) except -1 with gil:
    """Waits for the first gate, since most queries have none."""
    gates.unfinished = Buffer()
    gates.wires = Pool(sizeof(Wire))
    gates.gates = Pool(sizeof(Gate))
    return 0


cdef inline Wire* wire_at(Gates gates, Handle wire) noexcept nogil:
    return <Wire*>gates.wires.at(wire)


cdef void attach(Gates gates, Handle wire, int side, Truth gate) noexcept nogil:
    cdef Handle first = gates.at(gate).wires[side]
    wire_at(gates, wire).gate[side] = gate
    wire_at(gates, wire).next[side] = first
    if first:
        wire_at(gates, first).previous[side] = wire
    gates.at(gate).wires[side] = wire


cdef int cut(Gates gates, Handle handle) except -1 nogil:
    cdef Wire wire = wire_at(gates, handle)[0]
    cdef int side
    for side in range(2):
        if wire.previous[side]:
            wire_at(gates, wire.previous[side]).next[side] = wire.next[side]
        else:
            gates.at(wire.gate[side]).wires[side] = wire.next[side]
        if wire.next[side]:
            wire_at(gates, wire.next[side]).previous[side] = wire.previous[side]
    gates.wires.give_back(handle)
    return let_go(gates, wire.gate[<int>OUTPUTS])


cdef int let_go(Gates gates, Truth gate) except -1 nogil:
    if gates.at(gate).references == 1 and gates.at(gate).wires[<int>INPUTS]:
        return push_handle(gates.unfinished, gate)
    gates.at(gate).references -= 1
    if gates.at(gate).references == 0:
        gates.gates.give_back(gate)
    return 0


cdef int hear(Gates gates, Truth handle, Truth value) except -1 nogil:
    """Tells a gate the value of one input."""
    cdef Gate* gate = gates.at(handle)
    gate.waiting -= 1
    if gate.state == PENDING and (value == gate.decisive or gate.waiting == 0):
        gate.state = value != gate.inverted
        push_handle(gates.unfinished, gates.keep(handle))
        if gate.watcher:
            push_handle(gates.settled, gates.keep(handle))
    return 0


cdef int propagate(Gates gates) except -1 nogil:
    """Passes on the values of settled gates, and disconnects settled and unreferenced gates."""
    cdef Truth gate
    cdef Handle wire
    while gates.unfinished.size:
        gate = pop_handle(gates.unfinished)
        while gates.at(gate).wires[<int>INPUTS]:
            cut(gates, gates.at(gate).wires[<int>INPUTS])
        while gates.at(gate).wires[<int>OUTPUTS]:
            wire = gates.at(gate).wires[<int>OUTPUTS]
            hear(gates, wire_at(gates, wire).gate[<int>INPUTS], gates.at(gate).state)
            cut(gates, wire)
        let_go(gates, gate)
    return 0
