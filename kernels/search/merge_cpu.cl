/* One work-item for each query adds all its other heaps to the first, and then takes that apart, worst key first. */

#include "search/heap.cl"

KERNEL search_merge_cpu(MATCH_PARAMETERS) {
    long query = get_global_id(0);
    global Key *heap = lists + query * g.lists * g.k;
    for (long at = g.k; at < g.lists * g.k; at++) {
        if (heap[at] > heap[0]) {
            replace_worst(heap, g.k, heap[at]);
        }
    }
    for (int rank = g.k - 1; rank >= 0; rank--) {
        write_match(heap[0], query, rank, scores + scores_offset, rows + rows_offset, g);
        replace_worst(heap, rank, heap[rank]);
    }
}
