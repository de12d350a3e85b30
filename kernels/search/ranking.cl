/* A GPU keeps the best k keys sorted, best first. Work-items gather the keys that beat the worst of them in local
 * memory, in any order; each key then finds its new rank by counting the keys above it. */
#pragma once

#include "search/keys.cl"

/* Puts the best k of a list and `count` fresh keys in `to`, and the worst of those in `worst`. Each of `team`
 * work-items makes this call, between two barriers. */
#define DEFINE_RANKING(space)                                                                                          \
    INLINE void add_ranked(space const Key *from, int k, local const Key *fresh, int count, space Key *to,             \
                           local Key *worst, int member, int team) {                                                   \
        for (int i = member; i < k + count; i += team) {                                                               \
            Key key = i < k ? from[i] : fresh[i - k];                                                                  \
            int rank = i < k ? i : 0;                                                                                  \
            for (int below = i < k ? i : k; rank < below;) {                                                           \
                int middle = (rank + below) >> 1;                                                                      \
                bool above = from[middle] > key;                                                                       \
                rank = above ? middle + 1 : rank;                                                                      \
                below = above ? below : middle;                                                                        \
            }                                                                                                          \
            for (int other = 0; other < count; other++) {                                                              \
                rank += fresh[other] > key;                                                                            \
            }                                                                                                          \
            if (rank < k) {                                                                                            \
                to[rank] = key;                                                                                        \
            }                                                                                                          \
            if (rank == k - 1) {                                                                                       \
                *worst = key;                                                                                          \
            }                                                                                                          \
        }                                                                                                              \
    }
