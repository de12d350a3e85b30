package io.gatun.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Device;
import io.gatun.tools.onnx.TinyModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two executor JVMs, which are children of the test's own. */
@Timeout(300)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final String ABSENT_GPU = "GPU-00000000-0000-0000-0000-000000000000";
    private static final int ROW_OF_DEATH = 22;

    @TempDir
    static Path model;

    private static SparkHome home;
    private static SparkSession spark;

    @BeforeAll
    static void start() throws IOException {
        home = new SparkHome();
        new TinyModel().means("image_embeds").save(model, "");
        spark = Samples.session("local-cluster[2,1,1024]")
                .config("spark.jars", home.applicationJars())
                .config("spark.archives", home.pack(model) + "#colours")
                .config("spark.executorEnv.JAVA_HOME", System.getProperty("java.home"))
                .config(
                        "spark.executor.extraJavaOptions",
                        "--enable-native-access=ALL-UNNAMED -Dgatun.cache=off -XX:TieredStopAtLevel=1")
                .config("spark.worker.resource.gpu.amount", 1)
                .config("spark.worker.resource.gpu.discoveryScript", home.discoveryScript(ABSENT_GPU))
                .config("spark.executor.resource.gpu.amount", 1)
                .config("spark.task.resource.gpu.amount", 1)
                // The first job waits for both executors.
                .config("spark.cores.max", 2)
                .config("spark.scheduler.minRegisteredResourcesRatio", 1)
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "200s")
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @Test
    @Order(1)
    void twoExecutorsMatchOneMachineWithOneContextEach() throws IOException {
        Samples.assertMatchOneMachine(Samples.transformed(spark).collectAsList());

        List<String> logs = home.executorLogs();
        assertEquals(2, logs.size());
        for (String log : logs) {
            assertEquals(
                    1, Pattern.compile("Gatun opened").matcher(log).results().count(), log);
            assertTrue(log.contains("Gatun opened " + Device.preferred() + "; threads for each task: 1"), log);
            assertTrue(log.contains("is Spark's GPU \"" + ABSENT_GPU + "\""), log);
        }
    }

    @Test
    @Order(2)
    void executorsEmbedWithAModelThatWasSentToThem() throws IOException {
        Samples.assertEmbedsAsOneMachine(spark, "colours", model);
    }

    @Test
    @Order(3)
    void losingAnExecutorMidJobChangesNothing(@TempDir Path folder) throws Exception {
        Path victimFile = folder.resolve("victim");
        Dataset<Row> rows = Samples.transformed(spark).filter(stallOnce(victimFile.toString()));
        CompletableFuture<List<Row>> job = CompletableFuture.supplyAsync(rows::collectAsList);
        while (!job.isDone() && !(Files.exists(victimFile) && Files.size(victimFile) > 0)) {
            Thread.sleep(50);
        }
        assertFalse(job.isDone(), () -> "the job ended early with " + job.join().size() + " rows");

        long pid = Long.parseLong(Files.readString(victimFile));
        ProcessHandle executor = ProcessHandle.current()
                .descendants()
                .filter(process -> process.pid() == pid)
                .findAny()
                .orElseThrow();
        assertTrue(executor.destroyForcibly());

        Samples.assertMatchOneMachine(job.get());
        assertFalse(executor.isAlive());
    }

    /** Stops the first attempt at a partition after some of its results, and tells which process it runs in. */
    private static FilterFunction<Row> stallOnce(String victimFile) {
        return row -> {
            if (row.getInt(0) == ROW_OF_DEATH && TaskContext.get().attemptNumber() == 0) {
                Files.writeString(
                        Path.of(victimFile),
                        Long.toString(ProcessHandle.current().pid()));
                Thread.sleep(Duration.ofMinutes(5));
            }
            return true;
        };
    }
}
