/* One work-item keeps the best k keys as a heap, with the worst of them first. */
#pragma once

#include "search/keys.cl"

static inline void replace_worst(global Key *heap, int size, Key key) {
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
        child += child + 1 < size && heap[child + 1] < heap[child];
        if (heap[child] >= key) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = key;
}
