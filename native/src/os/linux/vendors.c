#include "os/vendors.h"

#include "os/environment.h"
#include "os/library.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef void (*visitor)(const char *library, void *state);

static const char *default_folder(void) {
    const char *folder = environment_value("OPENCL_VENDOR_PATH");
    return folder != NULL ? folder : "/etc/OpenCL/vendors";
}

const char *vendors_loader_name(void) {
    return "libOpenCL.so.1";
}

const char *vendors_location(void) {
    const char *location = environment_value("OCL_ICD_VENDORS");
    return location != NULL ? location : default_folder();
}

static bool is_icd_file(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension != NULL && strcmp(extension, ".icd") == 0;
}

static bool visit_file(const char *folder, const char *name, visitor visit, void *state) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", name[0] == '/' ? "" : folder, name) >= PATH_MAX) {
        return false;
    }
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return false;
    }
    char library[PATH_MAX];
    size_t length = fgets(library, sizeof library, file) != NULL ? strlen(library) : 0;
    (void)fclose(file);
    while (length > 0 && isspace((unsigned char)library[length - 1])) {
        library[--length] = '\0';
    }
    if (length > 0) {
        visit(library, state);
    }
    return true;
}

void vendors_each(visitor visit, void *state) {
    environment_each("OCL_ICD_FILENAMES", visit, state);

    /* OCL_ICD_VENDORS may name a folder, one .icd file or a library. */
    const char *location = vendors_location();
    DIR *folder = opendir(location);
    if (folder != NULL) {
        for (struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
            if (is_icd_file(entry->d_name)) {
                (void)visit_file(location, entry->d_name, visit, state);
            }
        }
        (void)closedir(folder);
    } else if (is_icd_file(location)) {
        if (!visit_file(default_folder(), location, visit, state)) {
            (void)visit_file(".", location, visit, state);
        }
    } else if (strstr(location, ".so") != NULL) {
        visit(location, state);
    }
}

void *vendors_system_loader(void) {
    static const char *const paths[] = {"/usr/lib/x86_64-linux-gnu/libOpenCL.so.1",
                                        "/usr/lib/aarch64-linux-gnu/libOpenCL.so.1", "/usr/lib64/libOpenCL.so.1",
                                        "/usr/lib/libOpenCL.so.1"};
    void *loader = NULL;
    for (size_t i = 0; i < sizeof paths / sizeof paths[0] && loader == NULL; i++) {
        loader = library_open(paths[i]);
    }
    return loader;
}
