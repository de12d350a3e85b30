/* Runs a command to its end, and times it if the context is profiled. */
#ifndef GATUN_BUILTIN_COMMAND_H
#define GATUN_BUILTIN_COMMAND_H

#include "builtin/objects.h"
#include "builtin/pool.h"

/* `kind` and `detail` are as in gatun_timing. `work` is NULL for a command that has nothing to do. */
void command_run(gatun_context *context, uint64_t kind, uint64_t detail, job *work);

#endif
