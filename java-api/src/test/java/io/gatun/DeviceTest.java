package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.bindings.gatun_h;
import io.gatun.internal.driver.DeviceInfo;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceTest {
    private static final int SHARED = gatun_h.GATUN_DEVICE_SHARES_HOST_MEMORY();

    private final List<Device> devices = Device.bestFirst(List.of(
            info(0, "Some Processor", gatun_h.GATUN_DEVICE_CPU() | SHARED),
            info(1, "Integrated", gatun_h.GATUN_DEVICE_GPU() | SHARED),
            info(2, "Discrete", gatun_h.GATUN_DEVICE_GPU())));

    @Test
    void aDiscreteGpuComesFirstThenAnyGpuThenACpu() {
        assertEquals(
                List.of("Discrete", "Integrated", "Some Processor"),
                devices.stream().map(Device::name).toList());
        assertEquals("Discrete", Device.choose(devices, null).name());
    }

    @Test
    void aSettingChoosesByKindOrName() {
        assertEquals("Some Processor", Device.choose(devices, " CPU ").name());
        assertEquals("Discrete", Device.choose(devices, "gpu").name());
        assertEquals("Integrated", Device.choose(devices, "tegra").name());
        assertFails(GatunException.class, () -> Device.choose(devices, "tpu"), "\"tpu\"", "GATUN_DEVICE", "Discrete");
    }

    private static DeviceInfo info(int index, String name, long features) {
        return new DeviceInfo(index, name, "platform", "", "", "", features, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    }
}
