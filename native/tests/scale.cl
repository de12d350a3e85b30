/* A kernel with each kind of argument, for the test of gatun_launch_latency. */
kernel void scale(global float *values, local float *tile, float factor, long width) {
    long index = get_global_id(1) * width + get_global_id(0);
    tile[get_local_id(0)] = values[index];
    values[index] = tile[get_local_id(0)] * factor + BIAS;
}
