/* Vector scans. Each returns the first match in [p, end), or end, and reads nothing outside it.
 *
 * scan_kernels.h is included once for each instruction set. The baseline one (SSE2, NEON or the
 * portable loops) is inlined into its callers, because most scans end within a few bytes; a scan
 * that goes on is continued with AVX2 where the processor has it.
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
#define sh_lowest_bit __builtin_ctzll
#endif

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

/* "<!", "</" before a lower-case letter in either case, or a "<" too near the end to tell. */
SH_INLINE sh_bytes portable_find_end_tag(sh_bytes p, sh_bytes end, uint8_t letter) {
    for (; p < end; p++) {
        if (*p != '<') continue;
        if (end - p < 3 || p[1] == '!' || (p[1] == '/' && (p[2] | 0x20) == letter)) break;
    }
    return p;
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
#define SPLAT(byte) _mm_set1_epi8((char)(byte))
#define EQUAL _mm_cmpeq_epi8
#define EQUAL_ID(v, id) _mm_cmpeq_epi32(v, _mm_set1_epi32((int)(id)))
#define AT_MOST(v, byte) EQUAL(_mm_min_epu8(v, SPLAT(byte)), v)
#define NUL_OR_HIGH(v) _mm_cmpgt_epi8(SPLAT(1), v)
#define OR _mm_or_si128
#define AND _mm_and_si128
#define AND_NOT(a, b) _mm_andnot_si128(b, a)
#define MASK(v) ((uint32_t)_mm_movemask_epi8(v))
#define MASK_BITS 1
#include "scan_kernels.h"

#if defined(_MSC_VER)
#define KERNEL(type, scan) static inline type avx2_##scan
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
#define KERNEL(type, scan) static inline __attribute__((target("avx2"))) type avx2_##scan
#define sh_has_wide() (__builtin_cpu_supports("avx2") != 0)
#endif
#define NARROWER(scan) sse2_##scan
#define VECTOR __m256i
#define LOAD(p) _mm256_loadu_si256((const __m256i *)(p))
#define SPLAT(byte) _mm256_set1_epi8((char)(byte))
#define EQUAL _mm256_cmpeq_epi8
#define EQUAL_ID(v, id) _mm256_cmpeq_epi32(v, _mm256_set1_epi32((int)(id)))
#define AT_MOST(v, byte) EQUAL(_mm256_min_epu8(v, SPLAT(byte)), v)
#define NUL_OR_HIGH(v) _mm256_cmpgt_epi8(SPLAT(1), v)
#define OR _mm256_or_si256
#define AND _mm256_and_si256
#define AND_NOT(a, b) _mm256_andnot_si256(b, a)
#define MASK(v) ((uint32_t)_mm256_movemask_epi8(v))
#define MASK_BITS 1
#include "scan_kernels.h"

#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#include <arm_neon.h>
#define SH_BASELINE_NAME "neon"
#define SH_BASELINE(scan) neon_##scan

#define KERNEL(type, scan) SH_INLINE type neon_##scan
#define NARROWER(scan) portable_##scan
#define VECTOR uint8x16_t
#define LOAD(p) vld1q_u8((const uint8_t *)(p))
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

/* Tries the first `near` items inline, then hands the rest, less an overlap, to the widest kernel. */
#define SH_DISPATCH(type, scan, near, overlap, ...)                                \
    if (end - p > 2 * (near) && sh_has_wide()) {                                   \
        type found = SH_BASELINE(scan)(p, p + (near) + (overlap), __VA_ARGS__);    \
        return found < p + (near) ? found : SH_WIDE(scan)(p + (near), end, __VA_ARGS__); \
    }                                                                              \
    return SH_BASELINE(scan)(p, end, __VA_ARGS__)

SH_INLINE sh_bytes sh_find_byte(sh_bytes p, sh_bytes end, uint8_t a) {
    SH_DISPATCH(sh_bytes, find_byte, 48, 0, a);
}

SH_INLINE sh_bytes sh_find_any(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b, uint8_t c) {
    SH_DISPATCH(sh_bytes, find_any, 32, 0, a, b, c);
}

SH_INLINE sh_bytes sh_find_delimiter(sh_bytes p, sh_bytes end, uint8_t a, uint8_t b) {
    SH_DISPATCH(sh_bytes, find_delimiter, 32, 0, a, b);
}

SH_INLINE sh_bytes sh_find_encoded(sh_bytes p, sh_bytes end, uint8_t a) {
    SH_DISPATCH(sh_bytes, find_encoded, 32, 0, a);
}

SH_INLINE sh_bytes sh_find_end_tag(sh_bytes p, sh_bytes end, uint8_t letter) {
    SH_DISPATCH(sh_bytes, find_end_tag, 16, 2, letter);
}

SH_INLINE sh_bytes sh_find_tag_end(sh_bytes p, sh_bytes end, uint8_t quote) {
    if (sh_has_wide()) return SH_WIDE(find_tag_end)(p, end, quote);
    return SH_BASELINE(find_tag_end)(p, end, quote);
}

SH_INLINE const uint32_t *sh_find_id(const uint32_t *p, const uint32_t *end, uint32_t id) {
    SH_DISPATCH(const uint32_t *, find_id, 8, 0, id);
}

#endif
