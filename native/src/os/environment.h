/* The process's environment variables, and the files that they lead to. */
#ifndef GATUN_OS_ENVIRONMENT_H
#define GATUN_OS_ENVIRONMENT_H

#include <stdbool.h>

enum { PATH_BYTES = 4096 };

/* Returns NULL for a variable that is unset or empty. */
const char *environment_value(const char *name);

/* Calls `visit` with each entry of a variable that is a list with colons. */
void environment_each(const char *name, void (*visit)(const char *entry, void *state), void *state);

bool environment_has_program(const char *program);

/* Whether the path exists and this process cannot write to it. */
bool environment_is_read_only(const char *path);

#endif
