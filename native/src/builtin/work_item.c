#include "builtin/work_item.h"

#include "builtin/objects.h"
#include "core/error.h"
#include "os/memory.h"

/* A launch may align each local argument. */
enum { LOCAL_CAPACITY = LOCAL_BYTES + GATUN_MAX_ARGUMENTS * MEMORY_ALIGNMENT };

static thread_slot item_slot;
static thread_slot local_slot;

static void free_local_memory(void *memory) {
    memory_free(memory, LOCAL_CAPACITY);
}

gatun_status work_item_prepare(gatun_error *error) {
    if (!thread_slot_create(&item_slot, NULL) || !thread_slot_create(&local_slot, free_local_memory)) {
        return FAIL(error, GATUN_OUT_OF_MEMORY, "The process has no key left for thread-local storage");
    }
    return GATUN_OK;
}

bool work_item_enter(work_item *item) {
    return thread_slot_set(item_slot, item);
}

char *work_item_local_memory(size_t usable_bytes) {
    void *memory = thread_slot_get(local_slot);
    if (memory == NULL) {
        memory = memory_allocate(LOCAL_CAPACITY);
        if (memory == NULL || !thread_slot_set(local_slot, memory)) {
            free_local_memory(memory);
            return NULL;
        }
    }
    memory_limit(memory, usable_bytes, LOCAL_CAPACITY);
    return memory;
}

size_t work_item_id(uint32_t axis) {
    return axis < 3 ? ((const work_item *)thread_slot_get(item_slot))->id[axis] : 0;
}

size_t work_item_count(uint32_t axis) {
    return axis < 3 ? ((const work_item *)thread_slot_get(item_slot))->count[axis] : 1;
}
