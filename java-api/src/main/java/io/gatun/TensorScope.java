package io.gatun;

import io.gatun.internal.memory.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Closes the tensors and images that its thread makes while it is open, in any context, except those that it is told to
 * {@linkplain #keep(Tensor) keep}. Chained calls then leak nothing:
 *
 * {@snippet :
 * try (TensorScope scope = TensorScope.open()) {
 *     return scope.keep(Ops.normalize(Ops.preprocess(pictures, recipe).reshape(pictures.size(), -1), Normalize.over(1)));
 * }
 * }
 *
 * <p>Scopes nest, and a tensor belongs to the innermost. It may still be closed earlier, or used by other threads. The scope
 * itself is confined to the thread that opened it, and throws {@link WrongThreadException} on any other.
 */
public final class TensorScope implements AutoCloseable {
    private static final ThreadLocal<@Nullable TensorScope> INNERMOST = new ThreadLocal<>();
    private static final int LEAST_TO_PRUNE = 32;

    private record Member(Context context, View view) {}

    private final Thread thread = Thread.currentThread();
    private final @Nullable TensorScope outer = INNERMOST.get();
    private final List<Member> members = new ArrayList<>();
    private int pruneAt = LEAST_TO_PRUNE;
    private boolean closed;

    private TensorScope() {}

    /** {@return a new scope of this thread, which the caller closes} */
    public static TensorScope open() {
        TensorScope scope = new TensorScope();
        INNERMOST.set(scope);
        return scope;
    }

    /**
     * Lets a tensor outlive this scope. It passes to the scope round this one, or if there is none, the caller closes it.
     *
     * @param tensor one that was made in this scope, or a view of one; any other is returned as it is
     * @return a tensor of the same elements. Unlike a view, closing it frees the memory, and so ends its base too
     */
    public Tensor keep(Tensor tensor) {
        return handOn(tensor.view) ? tensor.asOwner() : tensor;
    }

    /**
     * Lets an image outlive this scope, as {@link #keep(Tensor)} does a tensor.
     *
     * @param image the image
     * @return the image
     */
    public DeviceImage keep(DeviceImage image) {
        handOn(image.view);
        return image;
    }

    /**
     * Closes any scope inside this one, and then this one's tensors and images. Closing it again does nothing.
     *
     * @throws IllegalStateException if a mapping of one is open; that one stays open, and the others are closed
     */
    @Override
    public void close() {
        requireThread();
        RuntimeException failure = null;
        while (!closed) {
            failure = Objects.requireNonNull(INNERMOST.get()).end(failure);
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Every handle that owns its memory comes here as it is made. */
    static void adopt(Context context, View view) {
        TensorScope scope = INNERMOST.get();
        if (scope != null) {
            scope.add(new Member(context, view));
        }
    }

    private void add(Member member) {
        // A long loop that closes its own tensors must not fill the list.
        if (members.size() >= pruneAt) {
            members.removeIf(each -> each.view.storage.isClosed());
            pruneAt = Math.max(LEAST_TO_PRUNE, 2 * members.size());
        }
        members.add(member);
    }

    private boolean handOn(View view) {
        requireThread();
        if (closed) {
            throw new IllegalStateException("the scope is closed");
        }
        for (int i = members.size() - 1; i >= 0; i--) {
            if (members.get(i).view.storage == view.storage) {
                Member member = members.remove(i);
                if (outer != null) {
                    outer.add(member);
                }
                return true;
            }
        }
        return false;
    }

    /** Returns the first failure. */
    private @Nullable RuntimeException end(@Nullable RuntimeException earlier) {
        closed = true;
        INNERMOST.set(outer);
        RuntimeException first = earlier;
        while (!members.isEmpty()) {
            Member member = members.removeLast();
            try {
                member.context.engine.free(member.view);
            } catch (RuntimeException failure) {
                first = first == null ? failure : first;
            }
        }
        return first;
    }

    private void requireThread() {
        if (!thread.equals(Thread.currentThread())) {
            throw new WrongThreadException("the scope is confined to " + thread);
        }
    }
}
