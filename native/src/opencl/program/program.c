#include "opencl/program/program.h"

#include "opencl/driver/codes.h"
#include "opencl/driver/info_text.h"
#include "opencl/driver/pocl_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct text {
    char *bytes; /* NULL, or followed by a NUL */
    size_t length;
} text;

struct program {
    /* Under the shared context's lock. The binary changes only under both locks. */
    list link;
    size_t users;
    text binary;

    shared_context *shared;
    text options;
    text source;
    bool exclusive;

    mutex lock; /* held while it compiles, so no launch takes it */
    cl_program handle;
};

static text text_copy(const char *bytes, size_t length) {
    char *copy = calloc(length + 1, 1);
    return (text){copy != NULL ? memcpy(copy, bytes, length) : NULL, length};
}

static bool text_equals(text kept, const char *bytes, size_t length) {
    return kept.bytes != NULL && kept.length == length && memcmp(kept.bytes, bytes, length) == 0;
}

/* It errs towards yes: the word counts after any way of writing the #, after a comment, and in __has_include. */
static bool includes_a_file(const char *source) {
    for (const char *word = strstr(source, "include"); word != NULL; word = strstr(word + 1, "include")) {
        const char *before = word;
        while (before > source && strchr(" \t", before[-1]) != NULL) {
            before--;
        }
        if (before > source && strchr("#:=/_\n", before[-1]) != NULL) {
            return true;
        }
    }
    return false;
}

/* An included file can change between builds, and from OpenCL C 2.0 a program can keep state. */
static bool is_exclusive(const program *fresh) {
    const char *options = fresh->options.bytes;
    return strstr(options, "-include") != NULL || strstr(options, "-cl-std=") != NULL ||
           (fresh->source.bytes != NULL && includes_a_file(fresh->source.bytes));
}

static void destroy(program *built) {
    if (built->handle != NULL) {
        (void)cl.ReleaseProgram(built->handle);
    }
    mutex_destroy(&built->lock);
    free(built->options.bytes);
    free(built->source.bytes);
    free(built->binary.bytes);
    free(built);
}

static program *add(shared_context *shared, const gatun_build *build) {
    program *fresh = calloc(1, sizeof *fresh);
    if (fresh == NULL) {
        return NULL;
    }
    fresh->shared = shared;
    mutex_init(&fresh->lock);
    fresh->options = text_copy(build->options, strlen(build->options));
    text code = text_copy(build->code, build->code_bytes);
    *(build->is_binary ? &fresh->binary : &fresh->source) = code;
    if (fresh->options.bytes == NULL || code.bytes == NULL) {
        destroy(fresh);
        return NULL;
    }
    fresh->exclusive = is_exclusive(fresh);
    list_add(&shared->programs, &fresh->link);
    return fresh;
}

/* A binary finds the program that it came from, as when one context reads from disk what another has just saved. */
static program *find_or_add(shared_context *shared, const gatun_build *build) {
    for (list *link = shared->programs.next; link != &shared->programs; link = link->next) {
        program *known = (program *)link;
        if (!known->exclusive && strcmp(known->options.bytes, build->options) == 0 &&
            text_equals(build->is_binary ? known->binary : known->source, build->code, build->code_bytes)) {
            return known;
        }
    }
    return add(shared, build);
}

static gatun_status create_handle(program *fresh, const gatun_build *build, gatun_error *error) {
    const shared_context *shared = fresh->shared;
    size_t bytes = build->code_bytes;
    cl_int code = CL_SUCCESS;
    if (build->is_binary) {
        const unsigned char *binary = (const unsigned char *)build->code;
        fresh->handle =
            cl.CreateProgramWithBinary(shared->handle, 1, &shared->device->id, &bytes, &binary, NULL, &code);
        gatun_status status = error_check(error, "clCreateProgramWithBinary", code);
        return code == CL_INVALID_BINARY ? GATUN_BUILD_FAILED : status;
    }
    const char *source = build->code;
    fresh->handle = cl.CreateProgramWithSource(shared->handle, 1, &source, &bytes, &code);
    return error_check(error, "clCreateProgramWithSource", code);
}

static gatun_status compile(const program *fresh, const gatun_build *build, gatun_error *error) {
    size_t room = fresh->options.length + 64;
    char *options = malloc(room);
    if (options == NULL) {
        return error_no_host_memory(error);
    }
    uint64_t number = fresh->shared->queue_number;
    unsigned capability = fresh->shared->device->nvidia_capability;
    if (capability != 0) {
        (void)snprintf(options, room, "%s -DGATUN_NVIDIA_CAPABILITY=%u", build->options, capability);
    } else {
        (void)snprintf(options, room, number != 0 ? "%s -DGATUN_QUEUE=%" PRIu64 : "%s", build->options, number);
    }
    cl_device_id id = fresh->shared->device->id;
    cl_int code = cl.BuildProgram(fresh->handle, 1, &id, options, NULL, NULL);
    free(options);
    gatun_status status = error_check(error, "clBuildProgram", code);
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS && code != CL_INVALID_BINARY) {
        return status;
    }
    gatun_error unwanted;
    (void)info_text_into((info_subject){.program = fresh->handle, .device = id}, CL_PROGRAM_BUILD_LOG, build->log,
                         build->log_bytes, &unwanted);
    return GATUN_BUILD_FAILED;
}

static gatun_status check_driver(const program *built, gatun_error *error) {
    return built->shared->device->is_pocl_cpu ? pocl_cache_check_build(error) : GATUN_OK;
}

/* A failure is not kept: the next caller tries again, and gets a log of its own. */
static gatun_status build_handle(program *fresh, const gatun_build *build, gatun_error *error) {
    gatun_status status = check_driver(fresh, error);
    if (status == GATUN_OK) {
        status = create_handle(fresh, build, error);
    }
    if (status == GATUN_OK) {
        status = compile(fresh, build, error);
    }
    if (status != GATUN_OK && fresh->handle != NULL) {
        (void)cl.ReleaseProgram(fresh->handle);
        fresh->handle = NULL;
    }
    return status;
}

static gatun_status create_kernel(const program *built, const char *name, cl_kernel *kernel, gatun_error *error) {
    cl_int code = CL_SUCCESS;
    *kernel = cl.CreateKernel(built->handle, name, &code);
    if (code != CL_INVALID_KERNEL_NAME) {
        return error_check(error, "clCreateKernel", code);
    }
    char names[GATUN_MESSAGE_BYTES / 2] = "";
    gatun_status status =
        info_text_into((info_subject){.program = built->handle}, CL_PROGRAM_KERNEL_NAMES, names, sizeof names, error);
    if (status != GATUN_OK) {
        return status;
    }
    return FAIL(error, GATUN_INVALID_ARGUMENT, "The program has no kernel named '%s'; it has %s", name,
                names[0] != '\0' ? names : "none");
}

gatun_status program_make_kernel(shared_context *shared, const gatun_build *build, program **out, cl_kernel *kernel,
                                 gatun_error *error) {
    mutex_lock(&shared->lock);
    program *found = find_or_add(shared, build);
    if (found != NULL) {
        found->users++;
    }
    mutex_unlock(&shared->lock);
    *out = found;
    if (found == NULL) {
        return error_no_host_memory(error);
    }

    mutex_lock(&found->lock);
    gatun_status status = found->handle != NULL ? GATUN_OK : build_handle(found, build, error);
    if (status == GATUN_OK) {
        status = create_kernel(found, build->name, kernel, error);
    }
    mutex_unlock(&found->lock);
    return status;
}

/* PoCL generates machine code for these queries. */
static gatun_status fetch_binary(program *built, gatun_error *error) {
    text binary = {0};
    gatun_status status = check_driver(built, error);
    if (status == GATUN_OK) {
        cl_int code = cl.GetProgramInfo(built->handle, CL_PROGRAM_BINARY_SIZES, sizeof(size_t), &binary.length, NULL);
        status = error_check(error, "clGetProgramInfo", code);
    }
    if (status != GATUN_OK || binary.length == 0) {
        return status;
    }
    binary.bytes = calloc(binary.length + 1, 1);
    if (binary.bytes == NULL) {
        return error_no_host_memory(error);
    }
    cl_int code = cl.GetProgramInfo(built->handle, CL_PROGRAM_BINARIES, sizeof(char *), (void *)&binary.bytes, NULL);
    if (code == CL_SUCCESS) {
        mutex_lock(&built->shared->lock);
        built->binary = binary;
        mutex_unlock(&built->shared->lock);
    } else {
        free(binary.bytes);
    }
    return error_check(error, "clGetProgramInfo", code);
}

gatun_status program_binary(program *built, char *out, uint64_t capacity, uint64_t *bytes, gatun_error *error) {
    mutex_lock(&built->lock);
    gatun_status status = built->binary.bytes != NULL ? GATUN_OK : fetch_binary(built, error);
    *bytes = built->binary.length;
    if (built->binary.bytes != NULL && *bytes <= capacity) {
        memcpy(out, built->binary.bytes, *bytes);
    }
    mutex_unlock(&built->lock);
    return status;
}

void program_release(program *built) {
    mutex_lock(&built->shared->lock);
    bool last = --built->users == 0;
    if (last) {
        list_remove(&built->link);
    }
    mutex_unlock(&built->shared->lock);
    if (last) {
        destroy(built);
    }
}
