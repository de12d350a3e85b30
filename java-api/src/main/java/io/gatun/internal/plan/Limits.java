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
    /** Returns the largest power of two that is at most {@code wanted} and that the device allows in a group. */
    public int groupSize(int wanted) {
        return Integer.highestOneBit(Math.min(wanted, maxGroupSize));
    }
}
