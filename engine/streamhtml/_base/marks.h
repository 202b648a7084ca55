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

SH_INLINE uint16_t *portable_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
    for (ptrdiff_t offset = 0; offset < end - p; offset++) {
        *out = (uint16_t)offset;
        out += p[offset] == '<' || p[offset] == '>' || p[offset] == '\'' || p[offset] == 0;
    }
    return out;
}

/* The body of a kernel, given a function that lists the marks of one block. It asks for the next
 * stretch meanwhile, which then arrives in the cache while the tokens of this one are handled. */
#define SH_LIST_BY_BLOCK(list_block)                                                 \
    ptrdiff_t offset = 0;                                                            \
    for (; end - p - offset >= SH_BLOCK; offset += SH_BLOCK) {                       \
        sh_prefetch((uintptr_t)end + offset);                                        \
        out = list_block(p + offset, (int)offset, out);                              \
    }                                                                                \
    if (p + offset == end) return out;                                               \
    uint8_t last_block[SH_BLOCK];                                                    \
    memset(last_block, ' ', SH_BLOCK);                                               \
    memcpy(last_block, p + offset, end - p - offset);                                \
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

#if defined(_MSC_VER)
#define SH_FOR_AVX2 static inline
#define sh_has_bit_instructions() 1
#else
#define SH_FOR_AVX2 static inline __attribute__((target("avx2,bmi")))
#define sh_has_bit_instructions() __builtin_cpu_supports("bmi")
#endif

/* Each mark at the index of its low four bits. A byte is a mark if looking it up gives itself. */
#define SH_MARK_TABLE _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, '\'', 0, 0, 0, 0, '<', 0, '>', 0)

SH_FOR_AVX2 uint64_t avx2_mask_marks(sh_bytes p) {
    __m256i v = _mm256_loadu_si256((const __m256i *)p);
    __m256i looked_up = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(SH_MARK_TABLE), v);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(looked_up, v));
}

SH_FOR_AVX2 uint16_t *avx2_list_block(sh_bytes p, int offset, uint16_t *out) {
    uint64_t mask = avx2_mask_marks(p) | avx2_mask_marks(p + 32) << 32;
    SH_LIST_BITS(mask, _tzcnt_u64, _mm_popcnt_u64);
}

SH_FOR_AVX2 uint16_t *avx2_list_marks(sh_bytes p, sh_bytes end, uint16_t *out) {
    SH_LIST_BY_BLOCK(avx2_list_block);
}

#ifdef SH_FOR_AVX512
SH_FOR_AVX512 uint16_t *avx512_list_block(sh_bytes p, int offset, uint16_t *out) {
    __m512i v = _mm512_loadu_si512(p);
    __m512i looked_up = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(SH_MARK_TABLE), v);
    __mmask64 mask = _mm512_cmpeq_epi8_mask(looked_up, v);
    int count = (int)_mm_popcnt_u64(mask);
    if (count > 16) return avx2_list_block(p, offset, out);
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
    if (sh_has_wide() && sh_has_bit_instructions()) return avx2_list_marks(p, end, out);
#endif
    return SH_BASELINE(list_marks)(p, end, out);
}

#endif
