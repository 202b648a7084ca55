/* Vector scans. Each returns the first match in [p, end), or end, and reads nothing outside it.
 *
 * scan_kernels.h is included once for each instruction set. Most scans end within a few bytes, so
 * their first vectors are tried inline, with the baseline set (SSE2, NEON or the portable loops).
 * A scan that goes on takes 64 bytes at a time with AVX2, where the processor has it. A few scans also
 * have a kernel in scan_avx512.h.
 */
#ifndef STREAMHTML_SCAN_H
#define STREAMHTML_SCAN_H

#include <stddef.h>
#include <stdint.h>

typedef const uint8_t *sh_bytes;

#if defined(_MSC_VER)
#include <intrin.h>
#define SH_INLINE static __forceinline
static inline int sh_lowest_bit(uint64_t mask) {
    unsigned long index;
    _BitScanForward64(&index, mask);
    return (int)index;
}
#else
#define SH_INLINE static inline __attribute__((always_inline))
#define sh_lowest_bit(mask) __builtin_ctzll(mask)
#endif

/* A hint, which reads nothing and so may have any address. */
#if defined(_MSC_VER)
#define sh_prefetch(address) (void)0
#else
#define sh_prefetch(address) __builtin_prefetch((const void *)(address))
#endif
#define SH_PREFETCH_DISTANCE 2048

/* The portable loops define what each scan means, and finish the last bytes of the others. */

SH_INLINE sh_bytes portable_find_byte(sh_bytes p, sh_bytes end, uint8_t a) {
    while (p < end && *p != a) p++;
    return p;
}

SH_INLINE sh_bytes portable_find_any(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b, uint8_t c) {
    while (p < end && *p != a && *p != b && *p != c) p++;
    return p;
}

/* A control character, a space, or one of two bytes. */
SH_INLINE sh_bytes portable_find_delimiter(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b) {
    while (p < end && *p > ' ' && *p != a && *p != b) p++;
    return p;
}

/* A byte that is not plain ASCII text: NUL, CR, `a`, or part of a multi-byte character. */
SH_INLINE sh_bytes portable_find_encoded(sh_bytes p, sh_bytes end, uint8_t a) {
    while (p < end && *p != 0 && *p != '\r' && *p != a && *p < 0x80) p++;
    return p;
}

/* A control character that XML forbids: any but tab, LF and CR. */
SH_INLINE sh_bytes portable_find_control(sh_bytes p, sh_bytes end) {
    while (p < end && (*p >= ' ' || *p == '\t' || *p == '\n' || *p == '\r')) p++;
    return p;
}

/* "<!", "</" before a lower-case letter in either case, a "<" too near the end to tell, or a NUL. */
SH_INLINE sh_bytes portable_find_end_tag(sh_bytes p, sh_bytes end, uint8_t letter) {
    for (; p < end && *p != 0; p++) {
        if (*p != '<') continue;
        if (end - p < 3 || p[1] == '!' || (p[1] == '/' && (p[2] | 0x20) == letter)) break;
    }
    return p;
}

/* Three given bytes in a row, or "&#" and one more byte. With `any_reference`, any "&" that has two
 * bytes after it. */
SH_INLINE sh_bytes portable_find_trigram(sh_bytes p, sh_bytes end, sh_bytes three, int any_reference) {
    for (; end - p > 2; p++) {
        if (*p == '&' && (any_reference || p[1] == '#')) return p;
        if (*p == three[0] && p[1] == three[1] && p[2] == three[2]) return p;
    }
    return end;
}

/* Three given bytes in a row, ignoring in each the bit that gives a letter its case. */
SH_INLINE sh_bytes portable_find_letters(sh_bytes p, sh_bytes end, sh_bytes three) {
    for (; end - p > 2; p++)
        if (!(((p[0] ^ three[0]) | (p[1] ^ three[1]) | (p[2] ^ three[2])) & ~0x20)) return p;
    return end;
}

/* The ">" of a tag whose values are all written as name="value", where `p` is the byte after the
 * tag's name. The first "=" or quote that is used in any other way ends the scan too. */
SH_INLINE sh_bytes portable_find_tag_end(sh_bytes p, sh_bytes end, uint8_t quote) {
    if (p == end) return end;
    for (p++; p < end && *p != '>'; p++) {
        if (*p == '=' && (p[-1] <= '/' || end - p < 2 || p[1] != quote)) break;
        if (*p != quote) continue;
        if (p[-1] != '=') break;
        p = portable_find_byte(p + 1, end, quote);
        if (p == end) break;
    }
    return p;
}

SH_INLINE const uint32_t *portable_find_id(const uint32_t *p, const uint32_t *end, uint32_t id) {
    while (p < end && *p != id) p++;
    return p;
}

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#define SH_BASELINE_NAME "sse2"
#define SH_BASELINE(scan) sse2_##scan
#define SH_WIDE(scan) avx2_##scan

#define KERNEL(type, scan) SH_INLINE type sse2_##scan
#define NARROWER(scan) portable_##scan
#define VECTOR __m128i
#define LOAD(p) _mm_loadu_si128((const __m128i *)(p))
#define LOAD_HALF(p) _mm_loadl_epi64((const __m128i *)(p))
#define SPLAT(byte) _mm_set1_epi8((char)(byte))
#define EQUAL _mm_cmpeq_epi8
#define EQUAL_ID(v, id) _mm_cmpeq_epi32(v, _mm_set1_epi32((int)(id)))
#define AT_MOST(v, byte) EQUAL(_mm_min_epu8(v, SPLAT(byte)), v)
#define NUL_OR_HIGH(v) _mm_cmpgt_epi8(SPLAT(1), v)
#define OR _mm_or_si128
#define AND _mm_and_si128
#define AND_NOT(a, b) _mm_andnot_si128(b, a)
#define MASK(v) ((uint32_t)_mm_movemask_epi8(v))
#define ANY MASK
#define MASK_BITS 1
#include "scan_kernels.h"

#if defined(_MSC_VER)
#define SH_FOR_AVX2 static inline
static inline int sh_has_wide(void) {
    static int known = -1;
    if (known < 0) {
        int basic[4], extended[4];
        __cpuid(basic, 1);
        __cpuidex(extended, 7, 0);
        known = (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6 && (extended[1] >> 5 & 1);
    }
    return known;
}
#else
#define SH_FOR_AVX2 static inline __attribute__((target("avx2")))
#define sh_has_wide() __builtin_expect(__builtin_cpu_supports("avx2") != 0, 1)
#endif

#define KERNEL(type, scan) SH_FOR_AVX2 type avx2_##scan

/* Two registers make a vector, so that a mask fills a word and a tag seldom takes two rounds. */
typedef struct { __m256i low, high; } sh_pair;
#define PAIR(low, high) ((sh_pair){low, high})
#define PAIRWISE(name, operation) \
    KERNEL(sh_pair, name)(sh_pair a, sh_pair b) { \
        return PAIR(operation(a.low, b.low), operation(a.high, b.high)); \
    }
PAIRWISE(equal, _mm256_cmpeq_epi8)
PAIRWISE(equal_ids, _mm256_cmpeq_epi32)
PAIRWISE(greater, _mm256_cmpgt_epi8)
PAIRWISE(least, _mm256_min_epu8)
PAIRWISE(or, _mm256_or_si256)
PAIRWISE(and, _mm256_and_si256)
PAIRWISE(not_and, _mm256_andnot_si256)
KERNEL(uint64_t, mask)(sh_pair v) {
    return (uint32_t)_mm256_movemask_epi8(v.low) | (uint64_t)_mm256_movemask_epi8(v.high) << 32;
}
KERNEL(int, any)(sh_pair v) { return _mm256_movemask_epi8(_mm256_or_si256(v.low, v.high)); }

#define NARROWER(scan) sse2_##scan
#define VECTOR sh_pair
#define LOAD(p) PAIR(_mm256_loadu_si256((const __m256i *)(p)), _mm256_loadu_si256((const __m256i *)(p) + 1))
#define LOAD_HALF(p) PAIR(_mm256_loadu_si256((const __m256i *)(p)), _mm256_setzero_si256())
#define SPLAT(byte) PAIR(_mm256_set1_epi8((char)(byte)), _mm256_set1_epi8((char)(byte)))
#define EQUAL avx2_equal
#define EQUAL_ID(v, id) avx2_equal_ids(v, PAIR(_mm256_set1_epi32((int)(id)), _mm256_set1_epi32((int)(id))))
#define AT_MOST(v, byte) EQUAL(avx2_least(v, SPLAT(byte)), v)
#define NUL_OR_HIGH(v) avx2_greater(SPLAT(1), v)
#define OR avx2_or
#define AND avx2_and
#define AND_NOT(a, b) avx2_not_and(b, a)
#define MASK avx2_mask
#define ANY avx2_any
#define MASK_BITS 1
#include "scan_kernels.h"

#if !defined(_MSC_VER)
#include "scan_avx512.h"
#endif

#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#include <arm_neon.h>
#define SH_NEON
#define SH_BASELINE_NAME "neon"
#define SH_BASELINE(scan) neon_##scan

#define KERNEL(type, scan) SH_INLINE type neon_##scan
#define NARROWER(scan) portable_##scan
#define VECTOR uint8x16_t
#define LOAD(p) vld1q_u8((const uint8_t *)(p))
#define LOAD_HALF(p) vcombine_u8(vld1_u8((const uint8_t *)(p)), vdup_n_u8(0))
#define SPLAT vdupq_n_u8
#define EQUAL vceqq_u8
#define EQUAL_ID(v, id) vreinterpretq_u8_u32(vceqq_u32(vreinterpretq_u32_u8(v), vdupq_n_u32(id)))
#define AT_MOST(v, byte) vcleq_u8(v, SPLAT(byte))
#define NUL_OR_HIGH(v) vclezq_s8(vreinterpretq_s8_u8(v))
#define OR vorrq_u8
#define AND vandq_u8
#define AND_NOT vbicq_u8
/* NEON cannot gather one bit for each byte, but a narrowing shift gathers four. */
#define MASK(v) vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(v), 4)), 0)
#define ANY MASK
#define MASK_BITS 4
#include "scan_kernels.h"

#else
#define SH_BASELINE_NAME "portable"
#define SH_BASELINE(scan) portable_##scan
#endif

#ifndef SH_WIDE
#define SH_WIDE SH_BASELINE
#define sh_has_wide() 0
#endif

#define SH_WIDEST(scan, ...) (sh_has_wide() ? SH_WIDE(scan)(__VA_ARGS__) : SH_BASELINE(scan)(__VA_ARGS__))

#ifdef SH_FOR_AVX512
#define SH_AVX512_OR_WIDEST(scan, ...) (sh_has_avx512() ? avx512_##scan(__VA_ARGS__) : SH_WIDEST(scan, __VA_ARGS__))
#else
#define SH_AVX512_OR_WIDEST SH_WIDEST
#endif

/* Tries the first `near` items inline, and hands the rest to the widest kernel. */
#define SH_DISPATCH(type, scan, near, ...)                          \
    if (end - p >= (near)) {                                        \
        type found = SH_BASELINE(scan)(p, p + (near), __VA_ARGS__); \
        if (found < p + (near)) return found;                       \
        p += (near);                                                \
    }                                                               \
    return SH_WIDEST(scan, p, end, __VA_ARGS__)

SH_INLINE sh_bytes sh_find_byte(sh_bytes p, sh_bytes end, uint8_t a) {
    SH_DISPATCH(sh_bytes, find_byte, 32, a);
}

SH_INLINE sh_bytes sh_find_any(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b, uint8_t c) {
    return SH_WIDEST(find_any, p, end, a, b, c);
}

SH_INLINE sh_bytes sh_find_delimiter(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b) {
    SH_DISPATCH(sh_bytes, find_delimiter, 16, a, b);
}

/* For a span of one narrow vector, which is not worth a call. */
SH_INLINE sh_bytes sh_find_near_delimiter(sh_bytes p, sh_bytes end, uint8_t a) {
    return SH_BASELINE(find_delimiter)(p, end, a, a);
}

SH_INLINE sh_bytes sh_find_encoded(sh_bytes p, sh_bytes end, uint8_t a) {
    return SH_AVX512_OR_WIDEST(find_encoded, p, end, a);
}

SH_INLINE sh_bytes sh_find_control(sh_bytes p, sh_bytes end) {
    return SH_WIDEST(find_control, p, end);
}

SH_INLINE sh_bytes sh_find_end_tag(sh_bytes p, sh_bytes end, uint8_t letter) {
    return SH_AVX512_OR_WIDEST(find_end_tag, p, end, letter);
}

SH_INLINE sh_bytes sh_find_trigram(sh_bytes p, sh_bytes end, sh_bytes three, int any_reference) {
    return SH_AVX512_OR_WIDEST(find_trigram, p, end, three, any_reference);
}

SH_INLINE sh_bytes sh_find_letters(sh_bytes p, sh_bytes end, sh_bytes three) {
    return SH_WIDEST(find_letters, p, end, three);
}

SH_INLINE sh_bytes sh_find_tag_end(sh_bytes p, sh_bytes end, uint8_t quote) {
    return SH_WIDEST(find_tag_end, p, end, quote);
}

SH_INLINE const uint32_t *sh_find_id(const uint32_t *p, const uint32_t *end, uint32_t id) {
    return SH_WIDEST(find_id, p, end, id);
}

#endif
