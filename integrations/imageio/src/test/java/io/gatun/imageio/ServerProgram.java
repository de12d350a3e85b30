package io.gatun.imageio;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Serves 32 requests for one photo at once, and then uploads that lie about their size. */
final class ServerProgram {
    private static final int REQUESTS = 32;

    private ServerProgram() {}

    public static void main(String[] arguments) throws Exception {
        Path photo = Path.of(arguments[0]);
        CyclicBarrier together = new CyclicBarrier(REQUESTS);
        try (Context context = Context.open(Device.builtIn());
                ExecutorService threads = Executors.newFixedThreadPool(REQUESTS)) {
            List<Future<float[]>> answers = threads.invokeAll(IntStream.range(0, REQUESTS)
                    .<Callable<float[]>>mapToObj(request -> () -> {
                        together.await();
                        return serve(context, photo, request % 2 == 0);
                    })
                    .toList());
            for (Future<float[]> answer : answers) {
                assertArrayEquals(answers.getFirst().get(), answer.get());
            }
            context.setMemoryBudget(1 << 20);
            for (String kind : DamageTest.RESIZABLE) {
                for (int side : new int[] {7000, 15_000}) {
                    byte[] upload = DamageTest.declaring(kind, side, side);
                    assertThrows(IOException.class, () -> Pictures.read(context, upload));
                    IOException refusal = assertThrows(IOException.class, () -> new PictureDecoder().decode(upload));
                    assertFalse(refusal.getCause() instanceof OutOfMemoryError, kind);
                }
            }
        }
    }

    private static float[] serve(Context context, Path photo, boolean whole) throws IOException {
        try (Tensor picture = whole ? Pictures.read(context, photo) : null;
                Tensor batch = whole
                        ? Ops.preprocess(picture, Preprocess.clip())
                        : Pictures.preprocessFiles(context, List.of(photo), Preprocess.clip())) {
            return batch.toFloatArray();
        }
    }
}
