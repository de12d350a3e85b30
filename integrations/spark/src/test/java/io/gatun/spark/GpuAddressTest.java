package io.gatun.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuAddressTest {
    private static final List<GpuAddress> GPUS = List.of(
            new GpuAddress("NVIDIA CUDA", "5c1e0a77-0000-4000-8000-00000000000a", "0000:af:00.0"),
            new GpuAddress("NVIDIA CUDA", "00009b20-0000-4000-8000-00000000000b", "0000:3b:00.0"),
            new GpuAddress("Intel Graphics", "", "0000:00:02.0"));

    @ParameterizedTest
    @CsvSource({
        "0, 1",
        "1, 0",
        "2,",
        "GPU-5C1E0A77-0000-4000-8000-00000000000A, 0",
        "00009b20-0000-4000-8000-00000000000b, 1",
        "00000000:AF:00.0, 0",
        "0000:00:02.0, 2",
        "GPU-,",
        "MIG-unknown,"
    })
    void findsTheGpuThatADiscoveryScriptNames(String address, Integer expected) {
        assertEquals(Optional.ofNullable(expected), GpuAddress.find(address, GPUS, false));
    }

    @Test
    void trustsOnlyNamesWhereSomeGpusAreHidden() {
        assertEquals(Optional.empty(), GpuAddress.find("0", GPUS, true));
        assertEquals(Optional.of(1), GpuAddress.find("0000:3b:00.0", GPUS, true));
    }

    @Test
    void doesNotGuessAnOrderThatTheDriverDoesNotTell() {
        GpuAddress nameless = new GpuAddress("Some", "", "");
        assertEquals(Optional.of(0), GpuAddress.find("0", List.of(nameless), false));
        assertEquals(Optional.empty(), GpuAddress.find("0", List.of(nameless, nameless), false));
        assertEquals(Optional.empty(), GpuAddress.find("0", List.of(), false));
    }
}
