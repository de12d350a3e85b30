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

/* The two items wait for each other, so they are on two threads, and then write in turn without synchronising. */
kernel void race(global int *data, int count, local int *scratch) {
    __atomic_fetch_add(data, 1, __ATOMIC_RELAXED);
    while (__atomic_fetch_add(data, 0, __ATOMIC_RELAXED) < 2 + get_global_id(0)) {
    }
    vstore8((int8)1, 1, data);
    __atomic_fetch_add(data, 1, __ATOMIC_RELAXED);
}
