package io.gatun.ops;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.DeviceImage;
import io.gatun.Tensor;
import io.gatun.internal.memory.View;
import io.gatun.internal.op.search.SearchPlanner;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.runtime.Accessor;
import java.util.Arrays;

/** Hands an operator's tensors and images to their context. */
final class Dispatch {
    private Dispatch() {}

    static Tensor run(Planner planner, Tensor... inputs) {
        return run(planner, inputs[0].context(), views(inputs));
    }

    /** The commonest small call, which this saves an array. */
    static void into(Planner planner, Tensor x, Tensor out) {
        into(planner, x.context(), view(x), view(out));
    }

    static void into(Planner planner, Tensor... inputsThenOut) {
        into(planner, inputsThenOut[0].context(), views(inputsThenOut));
    }

    static Matches search(SearchPlanner planner, Tensor... inputs) {
        Context context = inputs[0].context();
        long[] shape = planner.scores(
                        Arrays.stream(inputs).map(input -> view(input).layout()).toList())
                .shape();
        Tensor[] operands = Arrays.copyOf(inputs, inputs.length + 1);
        Tensor rows = context.allocate(DType.I64, shape);
        operands[inputs.length] = rows;
        try {
            return new Matches(run(planner, operands), rows);
        } catch (RuntimeException | Error failure) {
            rows.close();
            throw failure;
        }
    }

    static Tensor run(Planner planner, Context context, View... inputs) {
        return handles().tensor(context, handles().engine(context).run(planner, inputs, false));
    }

    static DeviceImage runToImage(Planner planner, Context context, View... inputs) {
        return handles().image(context, handles().engine(context).run(planner, inputs, true));
    }

    static void into(Planner planner, Context context, View... inputsThenOut) {
        handles().engine(context).runInto(planner, inputsThenOut);
    }

    static View view(Tensor tensor) {
        return handles().ofTensor(tensor);
    }

    static View view(DeviceImage image) {
        return handles().ofImage(image);
    }

    private static View[] views(Tensor[] tensors) {
        View[] views = new View[tensors.length];
        for (int i = 0; i < views.length; i++) {
            views[i] = view(tensors[i]);
        }
        return views;
    }

    private static Accessor<Context, Tensor, DeviceImage> handles() {
        return Accessor.get();
    }
}
