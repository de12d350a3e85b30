/* What a running kernel finds through its thread: its place in the grid, and local memory. */
#ifndef GATUN_BUILTIN_WORK_ITEM_H
#define GATUN_BUILTIN_WORK_ITEM_H

#include "core/api.h"

typedef struct work_item {
    uint64_t id[3];
    uint64_t count[3];
} work_item;

/* Readies the process for the functions below. The caller serialises calls until one succeeds. */
gatun_status work_item_prepare(gatun_error *error);

/* Makes `item` this thread's. It fails only for want of memory. */
bool work_item_enter(work_item *item);

/* This thread's local memory, which it gets on first use and keeps until it ends. NULL for want of memory. */
char *work_item_local_memory(size_t usable_bytes);

/* For the kernels. */
size_t work_item_id(uint32_t axis);
size_t work_item_count(uint32_t axis);

#endif
