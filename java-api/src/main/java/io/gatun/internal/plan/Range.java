package io.gatun.internal.plan;

/** The work-items of a launch and their groups, per dimension. A group size of 0 leaves the choice to the driver. */
public record Range(int dimensions, long x, long y, long z, long groupX, long groupY, long groupZ) {
    public static Range ofGroups(long groups, int groupSize) {
        return new Range(1, groups * groupSize, 1, 1, groupSize, 1, 1);
    }

    public Range withGroups(long sizeX, long sizeY, long sizeZ) {
        return new Range(dimensions, x, y, z, sizeX, sizeY, sizeZ);
    }

    public boolean isEmpty() {
        return x == 0 || y == 0 || z == 0;
    }
}
