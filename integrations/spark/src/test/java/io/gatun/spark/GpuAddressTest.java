package io.gatun.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import java.util.Set;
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
        assertEquals(Optional.ofNullable(expected), GpuAddress.find(address, GPUS, Set.of()));
    }

    @Test
    void trustsOnlyNamesWhereSomeGpusAreHidden() {
        assertEquals(Optional.empty(), GpuAddress.find("0", GPUS, Set.of("CUDA_VISIBLE_DEVICES")));
        assertEquals(Optional.of(1), GpuAddress.find("0000:3b:00.0", GPUS, Set.of("CUDA_VISIBLE_DEVICES")));
    }

    @ParameterizedTest
    @CsvSource({
        "0, PATH, 1",
        "1, HIP_VISIBLE_DEVICES, 0",
        "1, CUDA_VISIBLE_DEVICES, 0",
        "1, ROCR_VISIBLE_DEVICES,",
        "1, GPU_DEVICE_ORDINAL,",
        "0000:C1:00.0, ROCR_VISIBLE_DEVICES, 0",
        "0001:26:00.0, PATH, 1",
        "0000:27:00.0, PATH,"
    })
    void tellsAmdsGpusApart(String address, String variable, Integer expected) {
        List<GpuAddress> gpus = List.of(amd("0000:c1:00.0"), amd("0000:26:00.0"));
        assertEquals(Optional.ofNullable(expected), GpuAddress.find(address, gpus, Set.of(variable)));
    }

    @Test
    void doesNotChooseBetweenAmdsGpusThatDifferOnlyInTheirDomains() {
        List<GpuAddress> gpus = List.of(amd("0000:00:00.0"), amd("0000:00:00.0"));
        assertEquals(Optional.empty(), GpuAddress.find("0002:00:00.0", gpus, Set.of()));
        assertEquals(Optional.empty(), GpuAddress.find("1", gpus, Set.of()));
    }

    @Test
    void doesNotGuessAnOrderThatTheDriverDoesNotTell() {
        GpuAddress nameless = new GpuAddress("Some", "", "");
        assertEquals(Optional.of(0), GpuAddress.find("0", List.of(nameless), Set.of()));
        assertEquals(Optional.empty(), GpuAddress.find("0", List.of(nameless, nameless), Set.of()));
        assertEquals(Optional.empty(), GpuAddress.find("0", List.of(), Set.of()));
    }

    private static GpuAddress amd(String pci) {
        return new GpuAddress("AMD Accelerated Parallel Processing", "", pci);
    }
}
