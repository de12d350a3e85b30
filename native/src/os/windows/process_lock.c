/* The copies meet at named objects, which end with the process. */
#include "os/process_lock.h"

#include <stdio.h>
#include <windows.h>

static size_t copy_number;

static HANDLE open_named(const char *purpose, size_t number) {
    char name[80];
    (void)snprintf(name, sizeof name, "Local\\gatun-%lu-%s-%zu", GetCurrentProcessId(), purpose, number);
    return CreateMutexA(NULL, FALSE, name);
}

/* Each copy keeps the first name that is free. */
__attribute__((constructor)) static void take_number(void) {
    while (open_named("copy", copy_number) != NULL && GetLastError() == ERROR_ALREADY_EXISTS) {
        copy_number++;
    }
}

size_t process_copy_number(void) {
    return copy_number;
}

/* Only 32 bits of a handle count. */
int process_lock(void) {
    HANDLE lock = open_named("lock", 0);
    if (lock != NULL) {
        (void)WaitForSingleObject(lock, INFINITE);
    }
    return HandleToLong(lock);
}

void process_unlock(int held) {
    if (held != 0) {
        (void)ReleaseMutex(LongToHandle(held));
        (void)CloseHandle(LongToHandle(held));
    }
}
