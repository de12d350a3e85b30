/* Faults that the sanitizers must catch. */

kernel void overrun(global int *data, int count, local int *scratch) {
    vstore8((int8)1, 0, data + count - 7);
}

kernel void overrun_local(global int *data, int count, local int *scratch) {
    scratch[count] = 1;
}

kernel void overflow(global int *data, int count, local int *scratch) {
    data[0] = INT_MAX - 1 + count;
}

/* The two items wait for each other, so they are on two threads. */
kernel void race(global int *data, int count, local int *scratch) {
    __atomic_fetch_add(data, 1, __ATOMIC_RELAXED);
    vstore8((int8)1, 1, data);
    __atomic_fetch_add(data, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(data, __ATOMIC_RELAXED) < 4) {
    }
}
