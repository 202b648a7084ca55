/* Takes 64 blocks down one decision tree at once.
 *
 * A tree's leaves are numbered from left to right, and its splits are listed in preorder. A block
 * starts at leaf 0. If it is at a split's first leaf and its feature is above the threshold, it moves
 * on past the leaves of the split's left side. So every block tries every split, and nothing branches.
 */
#include <stdint.h>
#include <string.h>

#define SH_LANES 64

typedef struct {
    uint8_t feature_low, feature_high, threshold, first, left_leaves;
} sh_split;

/* A comparison of vectors gives all ones where it holds, and one of bytes gives 1. */
#if defined(__GNUC__)
typedef uint8_t sh_lanes __attribute__((vector_size(16)));
#define SH_MASK(comparison) ((sh_lanes)(comparison))
#else
typedef uint8_t sh_lanes;
#define SH_MASK(comparison) ((sh_lanes) - (comparison))
#endif

/* `tile` has SH_LANES values of each feature in turn. */
static inline void sh_descend(const sh_split *splits, int count, const uint8_t *tile, uint8_t *leaves) {
    sh_lanes at[SH_LANES / sizeof(sh_lanes)], values;
    memset(at, 0, sizeof at);
    for (const sh_split *split = splits; split < splits + count; split++) {
        const uint8_t *row = tile + (split->feature_high << 8 | split->feature_low) * SH_LANES;
        for (size_t i = 0; i < sizeof at / sizeof *at; i++) {
            memcpy(&values, row + i * sizeof values, sizeof values);
            at[i] += SH_MASK(at[i] == split->first) & ~SH_MASK(values <= split->threshold) &
                     split->left_leaves;
        }
    }
    memcpy(leaves, at, sizeof at);
}
