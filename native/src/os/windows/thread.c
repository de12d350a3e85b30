#include "os/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <windows.h>

_Static_assert(sizeof(mutex) == sizeof(SRWLOCK) && sizeof(condition) == sizeof(CONDITION_VARIABLE), "mirrored types");

void mutex_init(mutex *lock) {
    InitializeSRWLock((SRWLOCK *)lock);
}

void mutex_destroy(mutex *lock) {
    (void)lock;
}

void mutex_lock(mutex *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void mutex_unlock(mutex *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

bool mutex_try_lock(mutex *lock) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)lock);
}

void condition_wait(condition *change, mutex *lock) {
    (void)SleepConditionVariableSRW((CONDITION_VARIABLE *)change, (SRWLOCK *)lock, INFINITE, 0);
}

void condition_wake_one(condition *change) {
    WakeConditionVariable((CONDITION_VARIABLE *)change);
}

void condition_wake_all(condition *change) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)change);
}

/* Storage for fibres is the only kind that has a destructor, and a plain thread is one fibre. */
bool thread_slot_create(thread_slot *slot, void (*release)(void *)) {
    *slot = FlsAlloc(release);
    return *slot != FLS_OUT_OF_INDEXES;
}

bool thread_slot_set(thread_slot slot, void *value) {
    return FlsSetValue(slot, value);
}

void *thread_slot_get(thread_slot slot) {
    return FlsGetValue(slot);
}

typedef struct start {
    void *(*task)(void *);
    void *argument;
} start;

static DWORD WINAPI begin(void *allocated) {
    start call = *(start *)allocated;
    free(allocated);
    (void)call.task(call.argument);
    return 0;
}

static HANDLE create(start call, size_t stack_bytes) {
    start *allocated = malloc(sizeof call);
    if (allocated == NULL) {
        return NULL;
    }
    *allocated = call;
    HANDLE thread = CreateThread(NULL, stack_bytes, begin, allocated, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread == NULL) {
        free(allocated);
    }
    return thread;
}

bool thread_start(void *(*task)(void *), const char *name, size_t stack_bytes) {
    (void)name;
    HANDLE thread = create((start){task, NULL}, stack_bytes);
    return thread != NULL && CloseHandle(thread);
}

int thread_run(void *(*task)(void *), void *argument, size_t stack_bytes) {
    HANDLE thread = create((start){task, argument}, stack_bytes);
    if (thread == NULL) {
        return EAGAIN;
    }
    (void)WaitForSingleObject(thread, INFINITE);
    (void)CloseHandle(thread);
    return 0;
}

bool thread_has_kernel_stack(void) {
    enum { WITH_GUARD_PAGES = 160 << 10 };
    ULONG_PTR low = 0;
    ULONG_PTR high = 0;
    GetCurrentThreadStackLimits(&low, &high);
    return (ULONG_PTR)&low - low >= WITH_GUARD_PAGES;
}

void thread_call_at_exit(void (*handler)(void)) {
    (void)handler;
}

void thread_sleep_millisecond(void) {
    Sleep(1);
}

uint64_t thread_processors(void) {
    /* The masks cover one group of up to 64 processors, and are 0 for a process that spans several. */
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    (void)GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed != all ? (uint64_t)__builtin_popcountll(allowed) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uint64_t clock_nanos(void) {
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    (void)QueryPerformanceCounter(&now);
    (void)QueryPerformanceFrequency(&rate);
    uint64_t ticks = (uint64_t)now.QuadPart;
    uint64_t per_second = (uint64_t)rate.QuadPart;
    return ticks / per_second * 1000000000 + ticks % per_second * 1000000000 / per_second;
}
