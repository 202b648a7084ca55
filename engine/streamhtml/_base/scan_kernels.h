/* The scans of scan.h, written once over the vector operations that its includer defines. */

#define WIDTH ((ptrdiff_t)sizeof(VECTOR))
#define FIRST(mask) (sh_lowest_bit(mask) / MASK_BITS)
#define IS(v, byte) EQUAL(v, SPLAT(byte))

/* Returns from the kernel if `test` holds among the first `width` bytes at `p`. The test is an
 * expression of the vectors there (`v`) and, if `ahead` is 2, at the next two bytes. */
#define TRY(test, ahead, load, width)                                                 \
    {                                                                                 \
        VECTOR v = load(p), second = load(p + (ahead) / 2), third = load(p + (ahead));\
        uint64_t mask = MASK(test) & ~(uint64_t)0 >> (64 - (width) * MASK_BITS);      \
        (void)second, (void)third;                                                    \
        if (mask) return p + FIRST(mask) / sizeof(*p);                                \
    }

/* The last step overlaps the one before, so that only `ahead` bytes are left of a long span. */
#define SCAN_BY(test, ahead, load, width)                                        \
    if ((end - p - (ahead)) * (ptrdiff_t)sizeof(*p) >= (width)) {                \
        const ptrdiff_t step = (width) / sizeof(*p);                             \
        for (; p < end - (ahead) - step; p += step) TRY(test, ahead, load, width) \
        p = end - (ahead) - step;                                                \
        TRY(test, ahead, load, width)                                            \
        p += step;                                                               \
    }

#define SCAN(test, ahead) \
    SCAN_BY(test, ahead, LOAD, WIDTH) else SCAN_BY(test, ahead, LOAD_HALF, WIDTH / 2)

KERNEL(sh_bytes, find_byte)(sh_bytes p, sh_bytes end, uint8_t a) {
    SCAN(IS(v, a), 0)
    return NARROWER(find_byte)(p, end, a);
}

KERNEL(sh_bytes, find_any)(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b, uint8_t c) {
    SCAN(OR(OR(IS(v, a), IS(v, b)), IS(v, c)), 0)
    return NARROWER(find_any)(p, end, a, b, c);
}

KERNEL(sh_bytes, find_delimiter)(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b) {
    SCAN(OR(OR(IS(v, a), IS(v, b)), AT_MOST(v, ' ')), 0)
    return NARROWER(find_delimiter)(p, end, a, b);
}

KERNEL(sh_bytes, find_encoded)(sh_bytes p, sh_bytes end, uint8_t a) {
    SCAN(OR(OR(IS(v, a), IS(v, '\r')), NUL_OR_HIGH(v)), 0)
    return NARROWER(find_encoded)(p, end, a);
}

KERNEL(sh_bytes, find_control)(sh_bytes p, sh_bytes end) {
    SCAN(AND_NOT(AT_MOST(v, 0x1F), OR(OR(IS(v, '\t'), IS(v, '\n')), IS(v, '\r'))), 0)
    return NARROWER(find_control)(p, end);
}

/* Minified scripts are full of "<", so the two bytes after it are compared in the same step. */
KERNEL(sh_bytes, find_end_tag)(sh_bytes p, sh_bytes end, uint8_t letter) {
#define END_TAG AND(IS(second, '/'), IS(OR(third, SPLAT(0x20)), letter))
#define MAY_END OR(IS(v, 0), AND(IS(v, '<'), OR(IS(second, '!'), END_TAG)))
    /* Half the work rules out most vectors: "!" and "/" differ only in the bits of 0x0E. */
#define SUSPECTS(p) OR(IS(LOAD(p), 0), AND(IS(LOAD(p), '<'), IS(OR(LOAD((p) + 1), SPLAT(0x0E)), '/')))
    while (end - p >= 2 * WIDTH + 2) {
        sh_bytes next_aligned = p + 2 * WIDTH - (uintptr_t)p % WIDTH;
        sh_prefetch((uintptr_t)p + SH_PREFETCH_DISTANCE);
        sh_prefetch((uintptr_t)p + SH_PREFETCH_DISTANCE + WIDTH);
        if (ANY(OR(SUSPECTS(p), SUSPECTS(p + WIDTH)))) {
            TRY(MAY_END, 2, LOAD, WIDTH)
            p += WIDTH;
            TRY(MAY_END, 2, LOAD, WIDTH)
        }
        p = next_aligned;
    }
    SCAN(MAY_END, 2)
#undef SUSPECTS
#undef END_TAG
#undef MAY_END
    return NARROWER(find_end_tag)(p, end, letter);
}

KERNEL(sh_bytes, find_trigram)(sh_bytes p, sh_bytes end, sh_bytes three, int any_reference) {
    const uint8_t ignored = any_reference ? 0xFF : 0; /* with every bit set, any byte matches "#" */
#define REFERENCE AND(IS(v, '&'), IS(OR(second, SPLAT(ignored)), '#' | ignored))
    SCAN(OR(REFERENCE, AND(IS(v, three[0]), AND(IS(second, three[1]), IS(third, three[2])))), 2)
#undef REFERENCE
    return NARROWER(find_trigram)(p, end, three, any_reference);
}

KERNEL(sh_bytes, find_letters)(sh_bytes p, sh_bytes end, sh_bytes three) {
#define IS_LETTER(v, place) IS(OR(v, SPLAT(0x20)), three[place] | 0x20)
    SCAN(AND(IS_LETTER(v, 0), AND(IS_LETTER(second, 1), IS_LETTER(third, 2))), 2)
#undef IS_LETTER
    return NARROWER(find_letters)(p, end, three);
}

/* Takes no branch for each attribute: a byte is in a value if the quotes before it are odd. */
KERNEL(sh_bytes, find_tag_end)(sh_bytes start, sh_bytes end, uint8_t quote) {
    uint64_t carried = 0;
    for (sh_bytes p = start; end - p >= WIDTH + 2; p += WIDTH) {
        VECTOR before = LOAD(p), v = LOAD(p + 1), after = LOAD(p + 2);
        VECTOR odd_equals = AND_NOT(IS(v, '='), AND_NOT(IS(after, quote), AT_MOST(before, '/')));
        VECTOR odd_quote = AND_NOT(IS(v, quote), IS(before, '='));
        uint64_t stops = MASK(OR(IS(v, '>'), OR(odd_equals, odd_quote)));
        uint64_t quotes = MASK(IS(v, quote));
        uint64_t parity = quotes ^ quotes << MASK_BITS;
        parity ^= parity << 2 * MASK_BITS;
        parity ^= parity << 4 * MASK_BITS;
        parity ^= parity << 8 * MASK_BITS;
        if (WIDTH > 16) {
            parity ^= parity << 16;
            parity ^= parity << 32;
        }
        stops &= ~(parity ^ quotes ^ carried);
        if (stops) return p + 1 + FIRST(stops);
        carried ^= 0 - (parity >> (WIDTH * MASK_BITS - 1) & 1);
    }
    return NARROWER(find_tag_end)(start, end, quote);
}

KERNEL(const uint32_t *, find_id)(const uint32_t *p, const uint32_t *end, uint32_t id) {
    SCAN(EQUAL_ID(v, id), 0)
    return NARROWER(find_id)(p, end, id);
}

#undef WIDTH
#undef IS
#undef TRY
#undef SCAN_BY
#undef SCAN
#undef KERNEL
#undef NARROWER
#undef VECTOR
#undef LOAD
#undef LOAD_HALF
#undef SPLAT
#undef EQUAL
#undef EQUAL_ID
#undef AT_MOST
#undef NUL_OR_HIGH
#undef OR
#undef AND
#undef AND_NOT
#undef MASK_BITS
#undef MASK
#undef ANY
#undef FIRST
