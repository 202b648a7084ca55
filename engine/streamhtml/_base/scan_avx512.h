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

SH_FOR_AVX512 sh_bytes avx512_find_trigram(sh_bytes p, sh_bytes end, sh_bytes three, int any_reference) {
    for (ptrdiff_t done = 0; done < end - p - 2; done += 64) {
        __mmask64 places = PLACES(end - p - 2 - done);
        __m512i v = LOAD(places, p + done), second = LOAD(places, p + done + 1);
        __mmask64 two = IS(IS(places, v, three[0]), second, three[1]);
        __mmask64 references = IS(any_reference ? places : IS(places, second, '#'), v, '&');
        uint64_t found = IS(two, LOAD(places, p + done + 2), three[2]) | references;
        if (found) return p + done + sh_lowest_bit(found);
    }
    return end;
}

/* Zero at each NUL, and at each "<" before "!" or "/", which differ only in the bits of 0x0E. */
SH_FOR_AVX512 __m512i avx512_suspects(sh_bytes p) {
    __m512i v = _mm512_loadu_si512(p);
    __m512i second = _mm512_xor_si512(WITH_BITS(_mm512_loadu_si512(p + 1), 0x0E), _mm512_set1_epi8('/'));
    return _mm512_min_epu8(v, _mm512_or_si512(_mm512_xor_si512(v, _mm512_set1_epi8('<')), second));
}

SH_FOR_AVX512 uint64_t avx512_end_tags(sh_bytes p, uint8_t letter) {
    __m512i v = _mm512_loadu_si512(p), second = _mm512_loadu_si512(p + 1);
    __m512i third = WITH_BITS(_mm512_loadu_si512(p + 2), 0x20);
    __mmask64 opened = IS(~(__mmask64)0, v, '<');
    return _mm512_testn_epi8_mask(v, v) | IS(opened, second, '!') | IS(IS(opened, second, '/'), third, letter);
}

SH_FOR_AVX512 sh_bytes avx512_find_end_tag(sh_bytes p, sh_bytes end, uint8_t letter) {
    /* After the first step, `p` is aligned to a cache line. */
    for (ptrdiff_t step = 128 - (uintptr_t)p % 64; end - p >= 130; p += step, step = 128) {
        sh_prefetch((uintptr_t)p + SH_PREFETCH_DISTANCE);
        sh_prefetch((uintptr_t)p + SH_PREFETCH_DISTANCE + 64);
        __m512i suspects = _mm512_min_epu8(avx512_suspects(p), avx512_suspects(p + 64));
        if (!_mm512_testn_epi8_mask(suspects, suspects)) continue;
        uint64_t low = avx512_end_tags(p, letter), high = avx512_end_tags(p + 64, letter);
        if (low | high) return low ? p + sh_lowest_bit(low) : p + 64 + sh_lowest_bit(high);
    }
    return avx2_find_end_tag(p, end, letter);
}

#undef IS
#undef WITH_BITS
#undef PLACES
#undef LOAD
