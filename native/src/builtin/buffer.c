#include "builtin/buffer.h"

#include "builtin/command.h"
#include "core/error.h"
#include "os/memory.h"

#include <string.h>

enum { PIECE_BYTES = 256 << 10 };

gatun_status builtin_buffer_create(gatun_buffer *buffer, gatun_error *error) {
    buffer->address = memory_allocate(buffer->bytes);
    if (buffer->address == NULL) {
        return FAIL(error, GATUN_OUT_OF_MEMORY, "The host cannot spare %" PRIu64 " bytes", buffer->bytes);
    }
    return GATUN_OK;
}

void builtin_buffer_release(gatun_buffer *buffer) {
    memory_free(buffer->address, buffer->bytes);
}

typedef struct transfer {
    job job;
    const char *from; /* NULL for zeros */
    char *to;
} transfer;

static void move_pieces(job *self) {
    const transfer *move = (const transfer *)self;
    for (uint64_t first = 0, end = 0; job_take(self, &first, &end);) {
        uint64_t at = first * PIECE_BYTES;
        uint64_t bytes = (end == self->pieces ? self->bytes : end * PIECE_BYTES) - at;
        if (move->from != NULL) {
            memcpy(move->to + at, move->from + at, bytes);
        } else {
            memset(move->to + at, 0, bytes);
        }
    }
}

static void move_bytes(uint64_t kind, const char *from, gatun_buffer *to, uint64_t offset, uint64_t bytes) {
    transfer move = {.job = {.work = move_pieces, .pieces = 1 + (bytes - 1) / PIECE_BYTES, .bytes = bytes},
                     .from = from,
                     .to = to->address + offset};
    command_run(to->context, kind, bytes, &move.job);
}

gatun_status builtin_buffer_zero(gatun_buffer *buffer, uint64_t bytes, gatun_error *error) {
    (void)error;
    move_bytes(GATUN_COMMAND_FILL, NULL, buffer, 0, bytes);
    return GATUN_OK;
}

gatun_status builtin_buffer_copy(uint64_t kind, gatun_buffer *from, uint64_t from_offset, gatun_buffer *to,
                                 uint64_t to_offset, uint64_t bytes, gatun_error *error) {
    (void)error;
    move_bytes(kind, from->address + from_offset, to, to_offset, bytes);
    return GATUN_OK;
}

gatun_status builtin_buffer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, void **address,
                                gatun_error *error) {
    (void)access, (void)error;
    *address = buffer->address + offset;
    command_run(buffer->context, GATUN_COMMAND_MAP, bytes, NULL);
    return GATUN_OK;
}

gatun_status builtin_buffer_unmap(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access,
                                  gatun_error *error) {
    (void)address, (void)access, (void)error;
    command_run(buffer->context, GATUN_COMMAND_UNMAP, bytes, NULL);
    return GATUN_OK;
}
