#include "os/environment.h"

#include <stdlib.h>

const char *environment_value(const char *name) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

/* These two look for faults in how PoCL is set up on Linux. Elsewhere it needs neither that linker nor that folder. */
bool environment_has_program(const char *program) {
    (void)program;
    return true;
}

folder_state environment_try_folder(const char *folder, size_t bytes) {
    (void)folder, (void)bytes;
    return FOLDER_USABLE;
}
