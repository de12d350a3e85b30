#include "os/environment.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *environment_value(const char *name) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

void environment_each(const char *name, void (*visit)(const char *entry, void *state), void *state) {
    const char *rest = environment_value(name);
    while (rest != NULL && *rest != '\0') {
        size_t length = strcspn(rest, ":");
        char entry[PATH_MAX];
        if (length > 0 && length < sizeof entry) {
            memcpy(entry, rest, length);
            entry[length] = '\0';
            visit(entry, state);
        }
        rest += length + (rest[length] == ':');
    }
}

typedef struct program_search {
    const char *program;
    bool found;
} program_search;

static void look_in(const char *folder, void *state) {
    program_search *search = state;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, search->program) < PATH_MAX && access(path, X_OK) == 0) {
        search->found = true;
    }
}

bool environment_has_program(const char *program) {
    program_search search = {.program = program};
    environment_each("PATH", look_in, &search);
    return search.found;
}

bool environment_is_read_only(const char *path) {
    return access(path, F_OK) == 0 && access(path, W_OK) != 0;
}
