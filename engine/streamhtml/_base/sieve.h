/* Looks for many trigrams in one scan, and says which of eight groups they may be from.
 *
 * Each nibble of a byte is looked up in a table of sixteen, which is one instruction for a whole
 * vector. A group is reported if, somewhere, all six nibbles of three bytes in a row allow it. So a
 * group of one trigram is exact, and a larger group also reports mixtures of its trigrams.
 */
#ifndef STREAMHTML_SIEVE_H
#define STREAMHTML_SIEVE_H

#include "scan.h"

/* For each of the three places and each value of a nibble, a bit for each group that allows it. */
typedef struct { uint8_t low[3][16], high[3][16]; } sh_sieve;

/* Lets a group have a byte at a place. The byte must be ASCII and not NUL, which pads vectors. */
SH_INLINE void sh_allow(sh_sieve *sieve, int group, int place, uint8_t byte) {
    sieve->low[place][byte & 15] |= 1 << group;
    sieve->high[place][byte >> 4 & 7] |= 1 << group;
}

#define SH_ALLOWING(byte, place) (sieve->low[place][(byte) & 15] & sieve->high[place][(byte) >> 4])

SH_INLINE uint8_t portable_sift(sh_bytes p, sh_bytes end, const sh_sieve *sieve) {
    uint8_t groups = 0;
    for (; end - p > 2; p++) groups |= SH_ALLOWING(p[0], 0) & SH_ALLOWING(p[1], 1) & SH_ALLOWING(p[2], 2);
    return groups;
}

SH_INLINE uint8_t sh_join_bytes(uint64_t groups) {
    groups |= groups >> 32;
    groups |= groups >> 16;
    return (uint8_t)(groups | groups >> 8);
}

#if defined(SH_FOR_AVX2)

/* A shuffle ignores the high nibble of an ASCII byte, and gives 0 for any other byte. */
SH_FOR_AVX2 __m256i avx2_allowing(__m256i v, const sh_sieve *sieve, int place) {
    __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)sieve->low[place]));
    __m256i high = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)sieve->high[place]));
    __m256i high_nibbles = _mm256_and_si256(_mm256_srli_epi16(v, 4), _mm256_set1_epi8(15));
    return _mm256_and_si256(_mm256_shuffle_epi8(low, v), _mm256_shuffle_epi8(high, high_nibbles));
}

/* A vector is loaded from `a` alone or, for a short span, in two pieces that may overlap. */
#define SH_AT(place, load, a, b) avx2_allowing(load((a) + (place), (b) + (place)), sieve, place)
#define SH_SIFT_BY(load, a, b) \
    _mm256_and_si256(SH_AT(0, load, a, b), _mm256_and_si256(SH_AT(1, load, a, b), SH_AT(2, load, a, b)))
#define SH_WHOLE(a, b) _mm256_loadu_si256((const __m256i *)(a))
#define SH_PIECES(load, a, b) _mm256_set_m128i(load((const __m128i *)(a)), load((const __m128i *)(b)))
#define SH_HALVES(a, b) SH_PIECES(_mm_loadu_si128, a, b)
#define SH_QUARTERS(a, b) SH_PIECES(_mm_loadl_epi64, a, b)

SH_FOR_AVX2 uint8_t avx2_sift(sh_bytes p, sh_bytes end, const sh_sieve *sieve) {
    __m256i found;
    if (end - p > 34) {
        found = SH_SIFT_BY(SH_WHOLE, end - 34, 0);
        for (; end - p > 34; p += 32) found = _mm256_or_si256(found, SH_SIFT_BY(SH_WHOLE, p, 0));
    } else if (end - p >= 18) {
        found = SH_SIFT_BY(SH_HALVES, p, end - 18);
    } else if (end - p >= 10) {
        found = SH_SIFT_BY(SH_QUARTERS, p, end - 10);
    } else {
        return portable_sift(p, end, sieve);
    }
    __m128i half = _mm_or_si128(_mm256_castsi256_si128(found), _mm256_extracti128_si256(found, 1));
    return sh_join_bytes(_mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))));
}

#elif defined(SH_NEON)

SH_INLINE uint8x16_t neon_allowing(sh_bytes p, const sh_sieve *sieve, int place) {
    uint8x16_t v = vld1q_u8(p + place);
    return vandq_u8(vqtbl1q_u8(vld1q_u8(sieve->low[place]), vandq_u8(v, vdupq_n_u8(15))),
                    vqtbl1q_u8(vld1q_u8(sieve->high[place]), vshrq_n_u8(v, 4)));
}

SH_INLINE uint8x16_t neon_sift_vector(sh_bytes p, const sh_sieve *sieve) {
    return vandq_u8(vandq_u8(neon_allowing(p, sieve, 0), neon_allowing(p, sieve, 1)), neon_allowing(p, sieve, 2));
}

static inline uint8_t neon_sift(sh_bytes p, sh_bytes end, const sh_sieve *sieve) {
    if (end - p < 18) return portable_sift(p, end, sieve);
    uint8x16_t found = neon_sift_vector(end - 18, sieve);
    for (; end - p > 18; p += 16) found = vorrq_u8(found, neon_sift_vector(p, sieve));
    uint64x2_t words = vreinterpretq_u64_u8(found);
    return sh_join_bytes(vgetq_lane_u64(words, 0) | vgetq_lane_u64(words, 1));
}

#endif

/* SSE2 has no table look-up, and the portable loop is slower than a vector scan for each trigram. */
#if defined(SH_NEON)
#define sh_sifts_quickly() 1
#else
#define sh_sifts_quickly() sh_has_wide()
#endif

SH_INLINE uint8_t sh_sift(sh_bytes p, sh_bytes end, const sh_sieve *sieve) {
#if defined(SH_FOR_AVX2)
    if (sh_has_wide()) return avx2_sift(p, end, sieve);
#elif defined(SH_NEON)
    return neon_sift(p, end, sieve);
#endif
    return portable_sift(p, end, sieve);
}

#endif
