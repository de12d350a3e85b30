package io.gatun.internal.driver;

import static io.gatun.testing.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.GatunException;
import io.gatun.bindings.gatun_h;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceChoiceTest {
    private static final int SHARED = gatun_h.GATUN_DEVICE_SHARES_HOST_MEMORY();
    private static final int CPU = gatun_h.GATUN_DEVICE_CPU() | SHARED;
    private static final int GPU = gatun_h.GATUN_DEVICE_GPU();

    private final DeviceList builtIn = found(info("Built-in CPU", CPU | gatun_h.GATUN_DEVICE_BUILT_IN()));
    private final DeviceList openCl =
            found(info("Some Processor", CPU), info("Integrated", GPU | SHARED), info("Discrete", GPU));
    private final DeviceList none = new DeviceList(List.of(), "Install a driver.", false);

    @Test
    void aDiscreteGpuComesFirstThenAnyGpuThenTheBuiltInDeviceThenOpenClOnTheCpu() {
        assertEquals(
                List.of("Discrete", "Integrated", "Some Processor"),
                openCl.devices().stream().map(DeviceInfo::name).toList());
        assertEquals("Discrete", choose("", openCl));
        assertEquals("Built-in CPU", choose("", none));
        DeviceList pocl = found(info("Some Processor", CPU));
        assertEquals("Built-in CPU", choose("", pocl));
        assertEquals("Some Processor", choose("opencl", pocl));
        assertEquals("Some Processor", DeviceChoice.choose("", pocl, none).name());
    }

    @Test
    void aSettingChoosesByKindOrName() {
        assertEquals("Built-in CPU", choose(" CPU ", openCl));
        assertEquals("Discrete", choose("opencl", openCl));
        assertEquals("Built-in CPU", choose("cpu", found(info("Discrete", GPU))));
        assertEquals("Discrete", choose("gpu", openCl));
        assertEquals("Integrated", choose("tegra", openCl));
        assertFails(GatunException.class, () -> choose("tpu", openCl), "\"tpu\"", "GATUN_DEVICE", "Discrete");
    }

    @Test
    void aRefusalCarriesEachDiagnosis() {
        assertFails(GatunException.class, () -> choose("gpu", none), "Install a driver.");
        assertFails(GatunException.class, () -> choose("opencl", none), "Install a driver.");
        DeviceList oldCpu = new DeviceList(List.of(), "No AVX2.", true);
        assertFails(GatunException.class, () -> DeviceChoice.choose("", none, oldCpu), "Install a driver. No AVX2.");
        assertEquals("Discrete", DeviceChoice.choose("", openCl, oldCpu).name());
    }

    private String choose(String wanted, DeviceList from) {
        return DeviceChoice.choose(wanted, from, builtIn).name();
    }

    private static DeviceList found(DeviceInfo... devices) {
        return new DeviceList(List.of(devices), "", false);
    }

    private static DeviceInfo info(String name, long features) {
        return new DeviceInfo(0, name, "platform", "", "", "", features, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    }
}
