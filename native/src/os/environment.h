/* The process's environment variables, and the files that they lead to. */
#ifndef GATUN_OS_ENVIRONMENT_H
#define GATUN_OS_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

enum { PATH_BYTES = 4096 };

/* Returns NULL for a variable that is unset or empty. */
const char *environment_value(const char *name);

/* Calls `visit` with each entry of a variable that is a list with colons. */
void environment_each(const char *name, void (*visit)(const char *entry, void *state), void *state);

bool environment_has_program(const char *program);

typedef enum folder_state { FOLDER_USABLE, FOLDER_READ_ONLY, FOLDER_FULL, FOLDER_NO_EXECUTION } folder_state;

/* Makes the folder if need be, and tries whether it takes a file of `bytes` bytes and lets code run from it. */
folder_state environment_try_folder(const char *folder, size_t bytes);

#endif
