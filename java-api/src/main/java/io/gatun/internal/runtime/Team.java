package io.gatun.internal.runtime;

import io.gatun.internal.driver.Host;
import java.io.InterruptedIOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A caller and its helpers, working through some tasks. A helper joins only for a core that has no other work of Gatun's,
 * and leaves between two tasks when more callers come. A core that falls idle goes to the oldest team that can use it.
 */
final class Team {
    /** The teams that may have tasks to spare, oldest first. */
    private static final Queue<Team> HIRING = new ConcurrentLinkedQueue<>();

    private final Executor helpers;
    private final int threads;
    private final int tasks;
    private final LongCall.Task task;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger members = new AtomicInteger(1);
    private final AtomicInteger waking = new AtomicInteger();
    private final Phaser finished = new Phaser(1);
    private final AtomicReference<@Nullable Throwable> thrown = new AtomicReference<>();

    Team(Executor helpers, int threads, int tasks, LongCall.Task task) {
        this.helpers = helpers;
        this.threads = threads;
        this.tasks = tasks;
        this.task = task;
    }

    /** {@code onInterrupt} tells the helpers of an interrupt that waiting for them hides. */
    void run(Runnable onInterrupt) throws InterruptedIOException {
        Host.occupyCores(1);
        boolean hires = tasks > 1 && threads > 1 && HIRING.add(this);
        work(false);
        leaveCore();
        if (hires) {
            HIRING.remove(this);
        }
        try {
            finished.awaitAdvanceInterruptibly(finished.arrive());
        } catch (InterruptedException interrupted) {
            onInterrupt.run();
            finished.awaitAdvance(0);
            Thread.currentThread().interrupt();
        }
        switch (thrown.get()) {
            case InterruptedIOException interrupted -> throw interrupted;
            case RuntimeException failure -> throw failure;
            case Error failure -> throw failure;
            case null, default -> {}
        }
    }

    private void work(boolean isHelper) {
        try {
            for (int index = next.getAndIncrement(); index < tasks; index = next.getAndIncrement()) {
                recruit();
                if (!task.run(index)) {
                    next.set(tasks);
                }
                if (isHelper && Host.occupyCores(0) > cores()) {
                    break;
                }
            }
        } catch (InterruptedIOException | RuntimeException | Error failure) {
            thrown.compareAndSet(null, failure);
            next.set(tasks);
        }
    }

    private static void leaveCore() {
        if (Host.occupyCores(-1) < Host.CORES) {
            HIRING.forEach(Team::recruit);
        }
    }

    /** Helpers recruit too, so that a large team starts in a few steps. */
    private void recruit() {
        while (Host.occupyCores(0) < cores() && takesMember()) {
            boolean busy = Host.occupyCores(1) > cores();
            try {
                if (!busy) {
                    helpers.execute(this::help);
                    continue;
                }
            } catch (OutOfMemoryError noThread) {
                // The system allows no more threads, and the tasks need none.
            }
            waking.decrementAndGet();
            Host.occupyCores(-1);
            members.decrementAndGet();
            return;
        }
    }

    /** Counts one more member, who has yet to begin, if there is a task for it. */
    private boolean takesMember() {
        if (next.get() + waking.get() >= tasks
                || members.getAndUpdate(count -> Math.min(count + 1, threads)) == threads) {
            return false;
        }
        waking.incrementAndGet();
        return true;
    }

    /** A thread can take milliseconds to wake. So the caller waits only for helpers that have begun, and they go straight on to another team. */
    private void help() {
        for (Team team = this; team != null; team = nextTeam()) {
            team.finished.register();
            team.waking.decrementAndGet();
            team.work(true);
            team.members.decrementAndGet();
            team.finished.arriveAndDeregister();
        }
        leaveCore();
    }

    /** Only the oldest that can use a helper will do, and only if it is of this thread's context. */
    private @Nullable Team nextTeam() {
        for (Team team : HIRING) {
            if (!team.helpers.equals(helpers) || Host.occupyCores(0) > team.cores()) {
                break;
            }
            if (team.takesMember()) {
                return team;
            }
        }
        return null;
    }

    private int cores() {
        return Math.max(Host.CORES, threads);
    }
}
