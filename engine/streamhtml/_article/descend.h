/* Takes 64 blocks down one decision tree at once.
 *
 * A tree's leaves are numbered from left to right, and its splits are listed in preorder. A block
 * starts at leaf 0. If it is at a split's first leaf and its feature is above the threshold, it moves
 * on past the leaves of the split's left side. So every block tries every split, and nothing branches.
 */
#include <stdint.h>
#include <string.h>

#include "scan.h"

#define SH_LANES 64

typedef struct {
    uint8_t feature_low, feature_high, threshold, first, left_leaves;
} sh_split;

/* `tile` has SH_LANES values of each feature in turn. `mask` turns a comparison into all ones. */
#define SH_DESCEND(name, lanes, mask) \
    void name(const sh_split *splits, int count, const uint8_t *tile, uint8_t *leaves) { \
        lanes at[SH_LANES / sizeof(lanes)], values; \
        memset(at, 0, sizeof at); \
        for (const sh_split *split = splits; split < splits + count; split++) { \
            const uint8_t *row = tile + (split->feature_high << 8 | split->feature_low) * SH_LANES; \
            for (size_t i = 0; i < sizeof at / sizeof *at; i++) { \
                memcpy(&values, row + i * sizeof values, sizeof values); \
                at[i] += (lanes)mask(at[i] == split->first) & \
                         ~(lanes)mask(values <= split->threshold) & split->left_leaves; \
            } \
        } \
        memcpy(leaves, at, sizeof at); \
    }

/* A comparison of vectors gives all ones where it holds, and one of bytes gives 1. */
#if defined(__GNUC__)
typedef uint8_t sh_16_lanes __attribute__((vector_size(16)));
static inline SH_DESCEND(sh_descend_narrow, sh_16_lanes, +)
#else
static inline SH_DESCEND(sh_descend_narrow, uint8_t, -)
#endif

#if defined(__GNUC__) && defined(SH_FOR_AVX2)
typedef uint8_t sh_32_lanes __attribute__((vector_size(32)));
SH_FOR_AVX2 SH_DESCEND(sh_descend_wide, sh_32_lanes, +)
#define sh_descend (sh_has_wide() ? sh_descend_wide : sh_descend_narrow)
#else
#define sh_descend sh_descend_narrow
#endif
