package io.gatun.internal.plan;

/**
 * All that a planner may know of a device.
 *
 * @param cooperative whether to use GPU-shaped kernels (work-groups that cooperate) or CPU-shaped ones (long loops in
 *     groups of one)
 * @param maxGroupSize the most work-items in a group
 * @param localBytes the local memory of a group
 */
public record Limits(boolean cooperative, int computeUnits, int maxGroupSize, long localBytes, boolean fp64) {
    /** Returns the largest power of two, up to {@code wanted}, that a group may have: 1 in the CPU shape. */
    public int groupSize(int wanted) {
        return cooperative ? Integer.highestOneBit(Math.min(wanted, maxGroupSize)) : 1;
    }
}
