/* Lists the "<", ">", "'" and NUL bytes of a stretch of input, which the tokenizer calls marks.
 *
 * A scan for each text and each tag ends after a number of steps that the processor cannot
 * predict. Listing all marks first takes no branch that depends on where they are.
 */
#ifndef STREAMHTML_MARKS_H
#define STREAMHTML_MARKS_H

#include <string.h>

#include "scan.h"

/* A kernel writes the offsets of the marks in [p, end) to `out`, and returns the end of that list.
 * `out` needs room for an offset for each byte, and for one more block, which may be overwritten. */
#define SH_BLOCK 64
/* The most bytes that a kernel may be given, which must be a multiple of four blocks. More would
 * waste more work at the start of a script. */
#define SH_LONGEST_STRETCH 2048

SH_INLINE uint16_t *portable_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
    for (ptrdiff_t offset = 0; offset < end - p; offset++) {
        *out = (uint16_t)offset;
        out += p[offset] == '<' || p[offset] == '>' || p[offset] == '\'' || p[offset] == 0;
    }
    return out;
}

#define SH_COPY_LAST_BLOCK(start)      \
    uint8_t last_block[SH_BLOCK];      \
    memset(last_block, ' ', SH_BLOCK); \
    memcpy(last_block, start, end - (start))

/* The body of a kernel, given a function that lists the marks of one block. It asks for the next
 * stretch meanwhile, which then arrives in the cache while the tokens of this one are handled. */
#define SH_LIST_BY_BLOCK(list_block)                                                 \
    ptrdiff_t offset = 0;                                                            \
    for (; end - p - offset >= SH_BLOCK; offset += SH_BLOCK) {                       \
        sh_prefetch((uintptr_t)end + offset);                                        \
        out = list_block(p + offset, (int)offset, out);                              \
    }                                                                                \
    if (p + offset == end) return out;                                               \
    SH_COPY_LAST_BLOCK(p + offset);                                                  \
    return list_block(last_block, (int)offset, out)

/* Lists the bits of a block's mask. Few blocks have more than a round of marks, so writing a whole
 * round and keeping only the real ones is faster than a loop over those. */
#define SH_ROUND 6
#define SH_LIST_BITS(mask, lowest_bit, bit_count)                \
    uint16_t *listed = out + bit_count(mask);                    \
    do {                                                         \
        for (int step = 0; step < SH_ROUND; step++) {            \
            *out++ = (uint16_t)(offset + lowest_bit(mask));      \
            mask &= mask - 1;                                    \
        }                                                        \
    } while (mask);                                              \
    return listed

/* The top bit gives an empty mask a lowest bit too. */
#define SH_LOWEST_OR_ANY(mask) sh_lowest_bit((mask) | (uint64_t)1 << 63)

SH_INLINE int sh_bit_count(uint64_t mask) {
    mask -= mask >> 1 & 0x5555555555555555;
    mask = (mask & 0x3333333333333333) + (mask >> 2 & 0x3333333333333333);
    return (int)(((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

#if defined(__x86_64__) || defined(_M_X64)

/* "<" and ">" differ only in the bit of 2. */
SH_INLINE uint64_t sse2_mask_marks(sh_bytes p) {
    __m128i v = _mm_loadu_si128((const __m128i *)p);
    __m128i angles = _mm_cmpeq_epi8(_mm_or_si128(v, _mm_set1_epi8(2)), _mm_set1_epi8('>'));
    __m128i others = _mm_or_si128(_mm_cmpeq_epi8(v, _mm_set1_epi8('\'')), _mm_cmpeq_epi8(v, _mm_setzero_si128()));
    return (uint32_t)_mm_movemask_epi8(_mm_or_si128(angles, others));
}

SH_INLINE uint16_t *sse2_list_block(sh_bytes p, int offset, uint16_t *out) {
    uint64_t mask = sse2_mask_marks(p) | sse2_mask_marks(p + 16) << 16 |
                    sse2_mask_marks(p + 32) << 32 | sse2_mask_marks(p + 48) << 48;
    SH_LIST_BITS(mask, SH_LOWEST_OR_ANY, sh_bit_count);
}

static inline uint16_t *sse2_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
    SH_LIST_BY_BLOCK(sse2_list_block);
}

/* Each mark at the index of its low four bits. A byte is a mark if looking it up gives itself. */
#define SH_MARK_TABLE _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, '\'', 0, 0, 0, 0, '<', 0, '>', 0)

SH_FOR_AVX2 uint64_t avx2_mask_marks(sh_bytes p) {
    __m256i v = _mm256_loadu_si256((const __m256i *)p);
    __m256i looked_up = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(SH_MARK_TABLE), v);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(looked_up, v));
}

SH_FOR_AVX2 uint64_t avx2_mask_block(sh_bytes p) {
    return avx2_mask_marks(p) | avx2_mask_marks(p + 32) << 32;
}

/* For each byte, the places of its set bits, packed in order from the low end of a word. */
#define SH_PLACES_0(higher) higher, (higher) << 8
#define SH_PLACES_1(higher) SH_PLACES_0(higher), SH_PLACES_0((higher) << 8 | 1)
#define SH_PLACES_2(higher) SH_PLACES_1(higher), SH_PLACES_1((higher) << 8 | 2)
#define SH_PLACES_3(higher) SH_PLACES_2(higher), SH_PLACES_2((higher) << 8 | 3)
#define SH_PLACES_4(higher) SH_PLACES_3(higher), SH_PLACES_3((higher) << 8 | 4)
#define SH_PLACES_5(higher) SH_PLACES_4(higher), SH_PLACES_4((higher) << 8 | 5)
#define SH_PLACES_6(higher) SH_PLACES_5(higher), SH_PLACES_5((higher) << 8 | 6)
static const uint64_t sh_places_of_bits[256] = {SH_PLACES_6(0ULL), SH_PLACES_6(7ULL)};

/* Lists the bits of a byte, counting from `first`, which has the same number in every lane. */
SH_FOR_AVX2 uint16_t *avx2_list_bits(uint8_t bits, __m128i first, uint16_t *out) {
    __m128i places = _mm_cvtepu8_epi16(_mm_loadl_epi64((const __m128i *)&sh_places_of_bits[bits]));
    _mm_storeu_si128((__m128i *)out, _mm_add_epi16(first, places));
    return out + _mm_popcnt_u32(bits);
}

/* Most groups of eight bytes have no mark. So this lists the groups that have one, and then the
 * marks of only those groups. */
SH_FOR_AVX2 uint16_t *avx2_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
    /* The masks are read four at a time, so three empty ones follow the last. */
    uint64_t masks[SH_LONGEST_STRETCH / SH_BLOCK + 3], *mask = masks;
    for (ptrdiff_t offset = 0; end - p - offset >= SH_BLOCK; offset += SH_BLOCK) {
        sh_prefetch((uintptr_t)end + offset);
        *mask++ = avx2_mask_block(p + offset);
    }
    if ((end - p) % SH_BLOCK) {
        SH_COPY_LAST_BLOCK(end - (end - p) % SH_BLOCK);
        *mask++ = avx2_mask_block(last_block);
    }
    memset(mask, 0, 3 * sizeof(*mask));

    const uint8_t *groups = (const uint8_t *)masks;
    uint16_t marked[SH_LONGEST_STRETCH / 8], *marked_end = marked;
    __m128i first = _mm_setzero_si128();
    for (const uint64_t *four = masks; four < mask; four += 4) {
        __m256i empty = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)four), _mm256_setzero_si256());
        uint32_t filled = ~_mm256_movemask_epi8(empty);
        for (int shift = 0; shift < 32; shift += 8) {
            marked_end = avx2_list_bits((uint8_t)(filled >> shift), first, marked_end);
            first = _mm_add_epi16(first, _mm_set1_epi16(8));
        }
    }
    for (const uint16_t *group = marked; group < marked_end; group++)
        out = avx2_list_bits(groups[*group], _mm_slli_epi16(_mm_set1_epi16((short)*group), 3), out);
    return out;
}

#ifdef SH_FOR_AVX512
SH_FOR_AVX512 uint16_t *avx512_list_block(sh_bytes p, int offset, uint16_t *out) {
    __m512i v = _mm512_loadu_si512(p);
    __m512i looked_up = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(SH_MARK_TABLE), v);
    __mmask64 mask = _mm512_cmpeq_epi8_mask(looked_up, v);
    int count = (int)_mm_popcnt_u64(mask);
    if (count > 16) {
        SH_LIST_BITS(mask, _tzcnt_u64, _mm_popcnt_u64);
    }
    __m512i places = _mm512_set_epi64( /* the numbers from 63 down to 0 */
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    __m128i marks = _mm512_castsi512_si128(_mm512_mask_compress_epi8(places, mask, places));
    __m256i offsets = _mm256_add_epi16(_mm256_cvtepu8_epi16(marks), _mm256_set1_epi16((short)offset));
    _mm256_storeu_si256((__m256i *)out, offsets);
    return out + count;
}

SH_FOR_AVX512 uint16_t *avx512_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
    SH_LIST_BY_BLOCK(avx512_list_block);
}
#endif

#elif defined(SH_NEON)

SH_INLINE uint8x16_t neon_weigh_marks(sh_bytes p) {
    uint8x16_t v = vld1q_u8(p);
    uint8x16_t angles = vceqq_u8(vorrq_u8(v, vdupq_n_u8(2)), vdupq_n_u8('>'));
    uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    return vandq_u8(vorrq_u8(vorrq_u8(angles, vceqzq_u8(v)), vceqq_u8(v, vdupq_n_u8('\''))), bits);
}

/* Each mark is replaced by its bit in a byte of the mask, and three pairwise sums gather those. */
SH_INLINE uint16_t *neon_list_block(sh_bytes p, int offset, uint16_t *out) {
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(neon_weigh_marks(p), neon_weigh_marks(p + 16)),
                                vpaddq_u8(neon_weigh_marks(p + 32), neon_weigh_marks(p + 48)));
    uint64_t mask = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
    SH_LIST_BITS(mask, SH_LOWEST_OR_ANY, sh_bit_count);
}

static inline uint16_t *neon_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
    SH_LIST_BY_BLOCK(neon_list_block);
}

#endif

SH_INLINE uint16_t *sh_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
#ifdef SH_FOR_AVX512
    if (sh_has_avx512()) return avx512_list_marks(p, end, out);
#endif
#ifdef SH_FOR_AVX2
    if (sh_has_wide()) return avx2_list_marks(p, end, out);
#endif
    return SH_BASELINE(list_marks)(p, end, out);
}

#endif
