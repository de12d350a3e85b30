package io.gatun.internal.memory;

/** Device memory in bytes. */
public record Usage(long live, long pooled, long budget) {
    public long free() {
        return budget - live;
    }
}
