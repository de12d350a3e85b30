#ifdef SIGN
/* Without `in`, it adds to each item's number. */
kernel void add(global const T *in, global T *out, T amount) {
    size_t i = get_global_id(0) + get_global_size(0) * (get_group_id(1) + get_num_groups(1) * get_global_id(2));
    out[i] = (in ? in[i] : (T)i) + SIGN * amount;
}
#endif

typedef struct {
    long numbers[40];
} Many;

/* Each item passes its number and the values through every kind of local memory. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void unpack(global long *restrict out, char small, Many many,
                                                                  double4 vector, local volatile char *first,
                                                                  local volatile long4 *second) {
    local volatile long declared;
    declared = get_global_id(0);
    *second = (long4)(many.numbers[39], (long)vector.w, get_global_id(0), 0);
    *first = small;
    long4 held = *second;
    out[get_global_id(0)] = *first + held.x + held.y + held.z + declared;
}

/* No item ends before `wanted` have started. Each notes its thread, by that thread's local memory. */
kernel void meet(global int *started, global ulong *threads, int wanted, local int *mine) {
    threads[get_global_id(0)] = (ulong)mine;
    __atomic_fetch_add(started, 1, __ATOMIC_RELAXED);
    while (__atomic_fetch_add(started, 0, __ATOMIC_RELAXED) < wanted) {
    }
}

kernel void halve(global float *out, float value) {
    out[get_global_id(0)] = value / 2;
}
