#include "os/guard.h"

#include "os/linux/loaded.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if __has_attribute(musttail)
#define MAKES_TAIL_CALL
#define TAIL_CALL __attribute__((musttail))
#else
#define MAKES_TAIL_CALL __attribute__((optimize("O2", "optimize-sibling-calls"), no_sanitize_thread))
#define TAIL_CALL
#endif

enum { MAX_ADOPTED = 256, MAX_FAMILY = 128 };

static const guard_rules *_Atomic in_force;

/* Only visitors of loaded_each add to it, so one at a time. */
static loaded adopted[MAX_ADOPTED];
static atomic_size_t adopted_count;

static bool any_holds(const loaded libraries[], size_t count, uintptr_t address) {
    for (size_t i = 0; i < count; i++) {
        if (loaded_holds(&libraries[i], address)) {
            return true;
        }
    }
    return false;
}

static bool is_adopted(uintptr_t address) {
    return any_holds(adopted, adopted_count, address);
}

static bool is_named(const loaded *library, const char *const prefixes[]) {
    for (; *prefixes != NULL; prefixes++) {
        if (strncmp(library->name, *prefixes, strlen(*prefixes)) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_llvm(const loaded *library) {
    static const char *const names[] = {"libLLVM", "libclang-cpp", "libamd_comgr", NULL};
    return is_named(library, names);
}

/* Gatun is among them: with its own dlsym redirected, the replacement would call itself. */
static bool is_runtime(const loaded *library) {
    static const char *const names[] = {"libgatun.so",   "libjvm.so", "libjsig.so", "libc.so",
                                        "libpthread.so", "ld-",       NULL};
    return is_named(library, names);
}

/* ---- What adopted libraries call ---- */

static void adopt_handle(void *library, uintptr_t user);

static int query_signal(int number, const struct sigaction *ignored, struct sigaction *current) {
    (void)ignored;
    return sigaction(number, NULL, current);
}

/* The C++ ABI's form of atexit, which no C header declares. */
int abi_atexit(void (*destructor)(void *), void *object, void *library) __asm__("__cxa_atexit");

static int add_and_overtake(void (*destructor)(void *), void *object, void *library) {
    int result = abi_atexit(destructor, object, library);
    (void)atexit(in_force->first_at_exit);
    return result;
}

static int access_unless_hidden(const char *path, int mode) {
    if (in_force->hides(path)) {
        errno = ENOENT;
        return -1;
    }
    return access(path, mode);
}

/* A library that is opened late is of no use before a lookup. dlopen itself would be the wrong place, since it searches
 * its caller's folders; dlsym looks at its caller only for the two special handles, and the tail call keeps that. */
MAKES_TAIL_CALL static void *adopt_and_look_up(void *library, const char *name) {
    if (library != RTLD_DEFAULT && library != RTLD_NEXT) {
        adopt_handle(library, (uintptr_t)__builtin_return_address(0));
    }
    TAIL_CALL return dlsym(library, name);
}

/* ---- Adoption ---- */

typedef struct family {
    uintptr_t root; /* an address in the library to adopt */
    uintptr_t user; /* one in the library that uses it, or 0 */
    bool past_user;
    bool past_root;
    size_t count;
    loaded members[MAX_FAMILY];
} family;

static bool belongs(const family *found, const loaded *library) {
    if (loaded_holds(library, found->root)) {
        return found->past_user || is_llvm(library);
    }
    for (size_t i = 0; i < found->count && (found->past_root || is_llvm(library)); i++) {
        if (loaded_needs(&found->members[i], library)) {
            return true;
        }
    }
    return false;
}

static void take(const loaded *library) {
    bool enabled = in_force != NULL;
    const redirection imports[] = {
        {"sigaction", enabled ? (any_function)query_signal : NULL},
        {"__cxa_atexit", enabled ? (any_function)add_and_overtake : NULL},
        {"access", enabled ? (any_function)access_unless_hidden : NULL},
        {"dlsym", enabled ? (any_function)adopt_and_look_up : NULL},
        {"signal", NULL},
    };
    /* One with none of these is not worth remembering, and PoCL makes such a library of every kernel. */
    if (loaded_redirect(library, imports, sizeof imports / sizeof imports[0]) && adopted_count < MAX_ADOPTED) {
        adopted[adopted_count] = *library;
        adopted_count++;
    }
}

static void consider(const loaded *library, void *state) {
    family *found = state;
    if (found->count < MAX_FAMILY && !any_holds(found->members, found->count, library->from) && !is_runtime(library) &&
        belongs(found, library)) {
        found->members[found->count++] = *library;
        if (!is_adopted(library->from)) {
            take(library);
        }
    }
    found->past_user |= loaded_holds(library, found->user);
    found->past_root |= loaded_holds(library, found->root);
}

static void adopt(uintptr_t root, uintptr_t user) {
    if (is_adopted(root)) {
        return;
    }
    family found = {.root = root, .user = user};
    /* An LLVM that was loaded earlier is known to be needed only after a pass has met what needs it. */
    size_t before = 0;
    do {
        before = found.count;
        found.past_user = user == 0;
        found.past_root = false;
        loaded_each(consider, &found);
    } while (found.count > before);
    /* These are never closed, so that no other library comes to have their addresses. */
    for (size_t i = 0; i < found.count; i++) {
        if (is_adopted(found.members[i].from)) {
            (void)library_if_open(found.members[i].path);
        }
    }
}

static void adopt_handle(void *library, uintptr_t user) {
    struct link_map *map = NULL;
    if (library != NULL && dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0) {
        adopt((uintptr_t)map->l_ld, user);
    }
}

void guard_enable(const guard_rules *rules) {
    in_force = rules;
}

void guard_adopt(void *library) {
    adopt_handle(library, 0);
}

void guard_adopt_at(uintptr_t address) {
    adopt(address, 0);
}

void guard_adopt_platform(const void *platform) {
    /* It starts with the address of the driver's table of functions, by which loaders dispatch. */
    adopt(*(const uintptr_t *)platform, 0);
}

typedef struct llvm_search {
    uintptr_t address;
    bool found;
} llvm_search;

static void look_in(const loaded *library, void *state) {
    llvm_search *search = state;
    search->found |= loaded_holds(library, search->address) && is_llvm(library);
}

bool guard_covers(uintptr_t address) {
    llvm_search search = {address, is_adopted(address)};
    loaded_each(look_in, &search);
    return search.found;
}
