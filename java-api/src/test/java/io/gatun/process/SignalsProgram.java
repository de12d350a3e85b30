package io.gatun.process;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.DeviceKernel;
import io.gatun.Grid;
import io.gatun.Tensor;

/** Opens, builds and runs while other threads throw, and then ends with the device busy. */
final class SignalsProgram {
    static final String READY = "work is queued";
    static final String HOOK_RAN = "the hook ran";

    enum Ending {
        INTERRUPT,
        RETURN,
        EXIT,
        HALT
    }

    private SignalsProgram() {}

    public static void main(String[] arguments) throws InterruptedException {
        // Without the guard, other threads may not throw meanwhile; the handlers must still be back afterwards.
        if (!"false".equals(System.getProperty("gatun.signalGuard"))) {
            Throwers.start();
        }
        Context context = Context.open();
        Throwers.throwEach();
        DeviceKernel add = context.kernel(AddKernel.SOURCE, "add");
        AddKernel.runAndCheck(context, add);
        Throwers.throwEach();
        System.gc();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            AddKernel.runAndCheck(context, add);
            System.out.println(HOOK_RAN);
        }));
        Thread.ofPlatform().daemon().start(SignalsProgram::buildForever);
        Tensor values = context.allocate(DType.I32, AddKernel.COUNT);
        // PoCL compiles for each group size when the launch is due, so it is compiling as the process ends.
        for (int group = 1; group <= 4; group *= 2) {
            add.launch(Grid.of(AddKernel.COUNT).inGroups(group), values, values, 1);
        }
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                add.launch(AddKernel.GRID, values, values, 1);
            }
        });
        System.out.println(READY);
        switch (Ending.valueOf(arguments[0])) {
            case INTERRUPT -> Thread.sleep(Long.MAX_VALUE);
            case RETURN -> {}
            case EXIT -> System.exit(0);
            case HALT -> Runtime.getRuntime().halt(0);
        }
    }

    private static void buildForever() {
        for (int variant = 0; ; variant++) {
            try (Context context = Context.open()) {
                String source = AddKernel.SOURCE + "constant int variant = " + variant + ";";
                AddKernel.runAndCheck(context, context.kernel(source, "add"));
            }
        }
    }
}
