package io.gatun.internal.memory;

import java.lang.ref.Reference;
import java.util.Arrays;

/**
 * Keeps apart the calls that use the same tensors: any number may read one, and a call that writes or closes it is
 * alone. Calls on different tensors never meet, and the results are still those of some order of whole calls.
 */
public final class Claims {
    private Claims() {}

    /** Claims a call's operands, of which those from {@code firstOutput} on are written. Returns what to release. */
    public static Storage[] take(View[] operands, int firstOutput) {
        Storage[] order = new Storage[operands.length];
        for (int i = 0; i < order.length; i++) {
            order[i] = operands[i].storage;
        }
        Arrays.sort(order);
        for (int i = 0; i < order.length; i++) {
            if (i == 0 || order[i] != order[i - 1]) {
                boolean written = false;
                for (int out = firstOutput; out < operands.length; out++) {
                    written |= operands[out].storage == order[i];
                }
                take(order[i], written);
            }
        }
        return order;
    }

    public static void release(Storage[] order) {
        for (int i = 0; i < order.length; i++) {
            if (i == 0 || order[i] != order[i - 1]) {
                release(order[i]);
            }
        }
    }

    public static void take(Storage storage, boolean toWrite) {
        storage.claim.take(toWrite);
    }

    public static void release(Storage storage) {
        try {
            storage.claim.giveBack();
        } finally {
            // The reaper must not take the buffer of a tensor whose last use this call is.
            Reference.reachabilityFence(storage);
        }
    }
}
