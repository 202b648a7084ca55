/* The scans of scan.h for which AVX-512 is measurably faster than AVX2.
 *
 * Asking for VBMI2 also leaves out the early processors that lower their clock for wide vectors.
 */

#define SH_FOR_AVX512 static inline __attribute__((target("avx512bw,avx512vbmi2,bmi,bmi2")))
#define sh_has_avx512()                                                             \
    (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2") && \
     __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))

/* Those of the places in `mask` at which `v` has the byte. */
#define IS(mask, v, byte) _mm512_mask_cmpeq_epi8_mask(mask, v, _mm512_set1_epi8((char)(byte)))
#define WITH_BITS(v, bits) _mm512_or_si512(v, _mm512_set1_epi8(bits))
/* A masked load reads only the places in its mask, so a short span needs no narrower kernel. */
#define PLACES(count) _bzhi_u64(~(uint64_t)0, (unsigned)((count) < 64 ? (count) : 64))
#define LOAD _mm512_maskz_loadu_epi8

SH_FOR_AVX512 sh_bytes avx512_find_encoded(sh_bytes p, sh_bytes end, uint8_t a) {
    for (ptrdiff_t done = 0; done < end - p; done += 64) {
        __mmask64 places = PLACES(end - p - done);
        __m512i v = LOAD(places, p + done);
        __mmask64 nul_or_high = _mm512_mask_cmplt_epi8_mask(places, v, _mm512_set1_epi8(1));
        uint64_t found = nul_or_high | IS(places, v, a) | IS(places, v, '\r');
        if (found) return p + done + sh_lowest_bit(found);
    }
    return end;
}

SH_FOR_AVX512 sh_bytes avx512_find_trigram(sh_bytes p, sh_bytes end, sh_bytes three, uint8_t other) {
    for (ptrdiff_t done = 0; done < end - p - 2; done += 64) {
        __mmask64 places = PLACES(end - p - 2 - done);
        __m512i v = LOAD(places, p + done);
        __mmask64 two = IS(IS(places, v, three[0]), LOAD(places, p + done + 1), three[1]);
        uint64_t found = IS(two, LOAD(places, p + done + 2), three[2]) | IS(places, v, other);
        if (found) return p + done + sh_lowest_bit(found);
    }
    return end;
}

SH_FOR_AVX512 sh_bytes avx512_find_end_tag(sh_bytes p, sh_bytes end, uint8_t letter) {
    for (; end - p >= 66; p += 64) {
        __builtin_prefetch((const void *)((uintptr_t)p + 2048));
        __m512i second = _mm512_loadu_si512(p + 1);
        __mmask64 opened = IS(~(__mmask64)0, _mm512_loadu_si512(p), '<');
        /* "!" and "/" differ only in the bits of 0x0E. */
        if (!IS(opened, WITH_BITS(second, 0x0E), '/')) continue;
        __m512i third = WITH_BITS(_mm512_loadu_si512(p + 2), 0x20);
        uint64_t found = IS(opened, second, '!') | IS(IS(opened, second, '/'), third, letter);
        if (found) return p + sh_lowest_bit(found);
    }
    return avx2_find_end_tag(p, end, letter);
}

#undef IS
#undef WITH_BITS
#undef PLACES
#undef LOAD
