package io.gatun.internal.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.driver.DeviceList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerLimitTest {
    @TempDir
    Path root;

    @Test
    void theLowestLimitOnThePathCounts() throws IOException {
        write("proc/self/cgroup", "0::/pods/pod:7/app\n");
        write("sys/fs/cgroup/pods/memory.max", "3000\n");
        write("sys/fs/cgroup/pods/pod:7/memory.max", "2000\n");
        write("sys/fs/cgroup/pods/pod:7/app/memory.max", "max\n");
        assertEquals(2000, ContainerLimit.bytes(root.toFile()));
    }

    @Test
    void anOlderContainerSeesItsGroupAtTheTopOfTheMount() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
        assertEquals(512 << 20, ContainerLimit.bytes(root.toFile()));
    }

    @Test
    void anOlderContainerSeesItsParentsLimitOnlyInItsStatistics() throws IOException {
        write("proc/self/cgroup", "4:memory:/ecs/task/container\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        write(
                "sys/fs/cgroup/memory/memory.stat",
                "cache 4096\nhierarchical_memory_limit 1073741824\nhierarchical_memsw_limit 9\n");
        assertEquals(1 << 30, ContainerLimit.bytes(root.toFile()));
    }

    @Test
    void otherSystemsAndUnlimitedGroupsHaveNone() throws IOException {
        assertEquals(Long.MAX_VALUE, ContainerLimit.bytes(root.toFile()));
        write("proc/self/cgroup", "4:memory:/\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        assertEquals(Long.MAX_VALUE, ContainerLimit.bytes(root.toFile()));
    }

    @Test
    void theBudgetLeavesRoomForTheJvmWithinTheLimit() {
        DeviceInfo device = DeviceList.ofBuiltIn().require().getFirst();
        assertEquals(288 << 20, Settings.defaultBudget(device, 768 << 20, 256 << 20));
        assertEquals(96 << 20, Settings.defaultBudget(device, 768 << 20, Long.MAX_VALUE));
        assertEquals(device.globalBytes() / 100 * 75, Settings.defaultBudget(device, Long.MAX_VALUE, 256 << 20));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }
}
