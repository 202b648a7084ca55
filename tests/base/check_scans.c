/* Compares each vector kernel with the portable loop, beside pages that fault when read.
 * Prints the name of each kernel that passed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "marks.h"
#include "sieve.h"

/* Long enough for every loop to run more than twice, after the dispatch where there is one.
   A quick run takes the smaller sizes on x86-64 too. */
#if defined(__x86_64__) && !defined(QUICK)
enum { LONGEST = LONG ? 330 : 200, ALIGNMENTS = LONG ? 32 : 4 };
#else
enum { LONGEST = 70, ALIGNMENTS = 16 };
#endif
enum { ID = 0x01020304 };

/* Bytes that some scan stops at, and their neighbours in value. */
static const uint8_t INTERESTING[] = "<=>/!sSr&\t\v\r\n !\"'(\x1f\x7f\x80\xbc\xff";
static const char *const SEQUENCES[] = {"</s", "</S", "<!", "</t", "<s", "</", "&#1", "&#", "&a;"};
static const uint32_t IDS[] = {ID, ID & 0xFFFF, ID | 0xFF000000, 0};

#define PICK(array) (array)[rand() % (sizeof(array) / sizeof(*(array)))]

#define COMPARE(kernel, scan, ...)                                                       \
    if (kernel##_##scan(__VA_ARGS__) != portable_##scan(__VA_ARGS__)) {                  \
        printf(#kernel "_" #scan " differs on %d items at %p\n", (int)(end - p), (void *)p); \
        exit(1);                                                                         \
    }

/* The list ends at a page that faults, with just the room that marks.h asks for. */
static uint16_t *marks_room_end;

static void compare_marks(const char *name, uint16_t *(*list)(sh_bytes, sh_bytes, uint16_t *),
                          sh_bytes p, sh_bytes end) {
    uint16_t expected[SH_LONGEST_STRETCH + SH_BLOCK], *found = marks_room_end - (end - p) - SH_BLOCK;
    ptrdiff_t count = portable_list_marks(p, end, expected) - expected;
    if (list(p, end, found) - found != count || memcmp(found, expected, count * sizeof(*found))) {
        printf("%s_list_marks differs on %d items at %p\n", name, (int)(end - p), (void *)p);
        exit(1);
    }
}

static sh_sieve sieve;

static void fill_sieve(void) {
    static const char *const TRIGRAMS[] = {"</s", "</S", "</t", "&#1", "<sx", "x<!", "xx<", "x\x7fx", "&a;"};
    for (int index = 0; index < 9; index++)
        for (int place = 0; place < 3; place++) sh_allow(&sieve, index % 8, place, TRIGRAMS[index][place]);
}

#define DEFINE_CHECKS(kernel)                                                   \
    static void kernel##_on_bytes(sh_bytes p, sh_bytes end) {                   \
        COMPARE(kernel, find_byte, p, end, '<')                                 \
        COMPARE(kernel, find_byte, p, end, 0xFF)                                \
        COMPARE(kernel, find_any, p, end, '=', '>', 0)                          \
        COMPARE(kernel, find_delimiter, p, end, '/', '>')                       \
        COMPARE(kernel, find_encoded, p, end, '&')                              \
        COMPARE(kernel, find_control, p, end)                                   \
        COMPARE(kernel, find_end_tag, p, end, 's')                              \
        COMPARE(kernel, find_trigram, p, end, (sh_bytes)"</s", 0)               \
        COMPARE(kernel, find_trigram, p, end, (sh_bytes)"</s", 1)               \
        COMPARE(sh, sift, p, end, &sieve)                                       \
        COMPARE(kernel, find_letters, p, end, (sh_bytes)"</S")                  \
        COMPARE(kernel, find_tag_end, p, end, '"')                              \
        compare_marks(#kernel, kernel##_list_marks, p, end);                    \
    }                                                                           \
    static void kernel##_on_ids(const uint32_t *p, const uint32_t *end) {       \
        COMPARE(kernel, find_id, p, end, ID)                                    \
    }

#define CHECK(kernel) check(#kernel, kernel##_on_bytes, kernel##_on_ids)

DEFINE_CHECKS(sh)
#if defined(__x86_64__)
DEFINE_CHECKS(sse2)
DEFINE_CHECKS(avx2)
static void avx512_on_bytes(sh_bytes p, sh_bytes end) {
    COMPARE(avx512, find_encoded, p, end, '&')
    COMPARE(avx512, find_end_tag, p, end, 's')
    COMPARE(avx512, find_trigram, p, end, (sh_bytes)"</s", 0)
    COMPARE(avx512, find_trigram, p, end, (sh_bytes)"</s", 1)
    compare_marks("avx512", avx512_list_marks, p, end);
}
#elif defined(__aarch64__)
DEFINE_CHECKS(neon)
#endif

static uint8_t *page, *page_end;

/* Attributes, mostly regular, with values of every length that hold what would end them outside. */
static void check_attributes(void (*compare)(sh_bytes, sh_bytes), uint8_t *p, int length) {
    for (int round = 0; round < 8; round++) {
        int in_value = 0;
        for (int place = 0; place < length; place++) {
            int turns = rand() % 12 == 0 && place > 2;
            p[place] = turns ? '"' : in_value || rand() % 99 == 0 ? "=>/ x'"[rand() % 6] : 'x';
            if (turns && !in_value && rand() % 20) p[place - 1] = '=';
            in_value ^= turns;
        }
        compare(p, p + length);
    }
}

/* A rarity of 1 leaves nothing but marks. */
static void scatter_marks(uint8_t *p, int length, int rarity) {
    for (int place = 0; place < length; place++)
        p[place] = rand() % rarity ? rand() : "<>'"[rand() % 4];
}

/* Each place is tried with something to find there. What lies outside [p, end) matches too. */
static void check_bytes(void (*compare)(sh_bytes, sh_bytes), uint8_t *p, int length) {
    memset(page, '<', page_end - page);
    check_attributes(compare, p, length);
    scatter_marks(p, length, 1 + rand() % 8);
    compare(p, p + length);
    memset(p, 'x', length);
    compare(p, p + length);
    for (int place = length - 1; place >= 0; place--) {
        const char *sequence = PICK(SEQUENCES);
        int size = length - place < (int)strlen(sequence) ? length - place : (int)strlen(sequence);
        p[place] = PICK(INTERESTING);
        compare(p, p + length);
        memcpy(p + place, sequence, size);
        compare(p, p + length);
        if (rand() % 8) memset(p + place, 'x', size);
    }
}

static void check_ids(void (*compare)(const uint32_t *, const uint32_t *), uint32_t *p, int length) {
    memset(p, 0, length * sizeof(*p));
    compare(p, p + length);
    for (int place = length - 1; place >= 0; place--) {
        p[place] = PICK(IDS);
        compare(p, p + length);
    }
}

static void check(const char *name, void (*bytes)(sh_bytes, sh_bytes),
                  void (*ids)(const uint32_t *, const uint32_t *)) {
    for (int length = 0; length <= LONGEST; length++) {
        check_bytes(bytes, page_end - length, length);
        check_ids(ids, (uint32_t *)page_end - length, length);
        for (int shift = 0; shift < ALIGNMENTS; shift++) {
            check_bytes(bytes, page + shift, length);
            if (shift < ALIGNMENTS / 4) check_ids(ids, (uint32_t *)page + shift, length);
        }
    }
    /* Marks are listed for a whole stretch at once. */
    for (int length = SH_LONGEST_STRETCH; length > LONGEST; length -= 61) {
        for (int rarity = 1; rarity < 500; rarity *= 3) {
            scatter_marks(page_end - length, length, rarity);
            bytes(page_end - length, page_end);
        }
    }
    puts(name);
}

int main(void) {
    long size = sysconf(_SC_PAGESIZE);
    uint8_t *pages = mmap(NULL, 6 * size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + size, size, PROT_READ | PROT_WRITE)) return 2;
    if (mprotect(pages + 3 * size, 2 * size, PROT_READ | PROT_WRITE)) return 2;
    marks_room_end = (uint16_t *)(pages + 5 * size);
    page = pages + size;
    page_end = page + size;
    fill_sieve();
    CHECK(sh);
#if defined(__x86_64__)
    CHECK(sse2);
    if (sh_has_wide()) CHECK(avx2);
    if (sh_has_avx512()) check("avx512", avx512_on_bytes, avx2_on_ids);
#elif defined(__aarch64__)
    CHECK(neon);
#endif
    return 0;
}
