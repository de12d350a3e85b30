package io.gatun.internal.driver;

import java.util.concurrent.atomic.AtomicInteger;

/** A counter that is a cache line away from the next, so that cores which each write their own do not contend. */
@SuppressWarnings({"serial", "UnusedVariable"})
final class PaddedCounter extends AtomicInteger {
    private long p0, p1, p2, p3, p4, p5, p6, p7;
}
