package io.gatun.internal.plan;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The commands that do one job, with no reference to a device or to data.
 *
 * @param inPlace whether the output may be the very elements of an input
 * @param joinsInputs whether wrapped inputs that overlap may be passed as one piece of memory, at any alignment
 */
public record Plan(
        List<Launch> steps, List<Long> scratchBytes, List<ByteBuffer> tables, boolean inPlace, boolean joinsInputs) {
    /** Whether a wrapped operand must be copied to a buffer, to be aligned for a user's kernel. */
    public boolean needsBuffer(Layout layout) {
        for (Launch launch : steps) {
            // On PoCL a float4 pointer crashes below this alignment.
            if (launch.kernel().isUsers() && !layout.aligned()) {
                return true;
            }
        }
        return false;
    }

    /** Collects a plan. One with no steps is right for an empty output. */
    public static final class Builder {
        private final List<Launch> steps = new ArrayList<>();
        private final List<Long> scratchBytes = new ArrayList<>();
        private final List<ByteBuffer> tables = new ArrayList<>();
        private final List<Struct> structs = new ArrayList<>();
        private int scratchInUse;
        private boolean inPlace;
        private boolean joinsInputs;

        public Argument.Scratch scratch(long bytes) {
            if (scratchInUse == scratchBytes.size()) {
                scratchBytes.add(0L);
            }
            scratchBytes.set(scratchInUse, Math.max(scratchBytes.get(scratchInUse), bytes));
            return new Argument.Scratch(scratchInUse++);
        }

        public int scratchInUse() {
            return scratchInUse;
        }

        /** Lets later steps have the scratch memory that was taken since so many pieces were in use. */
        public void reuseScratch(int pieces) {
            scratchInUse = pieces;
        }

        /** Takes the whole array behind a buffer from {@link Argument.Value#allocate}. */
        public Argument.Table table(ByteBuffer contents) {
            tables.add(contents);
            return new Argument.Table(tables.size() - 1);
        }

        /** Returns a table that has structs of {@code long} from the buffer's position on. */
        public Argument.Table table(ByteBuffer contents, List<Struct> entries) {
            structs.addAll(entries);
            return table(contents.put(Struct.bytesOf(entries, false)).rewind());
        }

        /** Returns a table of structs of {@code long}. */
        public Argument.Table table(List<Struct> entries) {
            structs.addAll(entries);
            return table(Struct.bytesOf(entries, false));
        }

        /** Returns a struct by value, with numbers of 32 bits if {@code narrow} and otherwise 64. */
        public Argument.Value value(Struct struct, boolean narrow) {
            structs.add(struct);
            return Argument.Value.of(Struct.bytesOf(List.of(struct), narrow));
        }

        /** The structs passed so far, for tests. */
        public List<Struct> structs() {
            return structs;
        }

        public void launch(KernelSpec kernel, Range range, List<Argument> arguments) {
            if (!range.isEmpty()) {
                steps.add(new Launch(kernel, range, List.copyOf(arguments)));
            }
        }

        public void allowJoinedInputs() {
            joinsInputs = true;
        }

        public void allowInPlace() {
            inPlace = true;
        }

        public Plan build() {
            return new Plan(List.copyOf(steps), List.copyOf(scratchBytes), List.copyOf(tables), inPlace, joinsInputs);
        }
    }
}
