package io.gatun.spark;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.GatunException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One context for each device and number of cores that a task has had. They stay open, to keep their kernels. */
final class ExecutorContexts {
    private static final Logger LOG = LoggerFactory.getLogger(Transforms.class);
    private static final String UNASSIGNED = "";
    private static final Map<String, Device> DEVICES = new ConcurrentHashMap<>();
    private static final Map<Resources, Context> CONTEXTS = new ConcurrentHashMap<>();

    private record Resources(Device device, int threads) {}

    private ExecutorContexts() {}

    static Context forTask() {
        Device device = DEVICES.computeIfAbsent(assignedAddress(), ExecutorContexts::deviceAt);
        return CONTEXTS.computeIfAbsent(new Resources(device, threads()), ExecutorContexts::open);
    }

    /** The node's other cores are those of other tasks, unless {@code gatun.threads} says otherwise. */
    static int threads() {
        TaskContext task = TaskContext.get();
        return Integer.getInteger(
                "gatun.threads",
                task == null ? 1 : (int) Math.ceil(task.cpuAmount().toDouble()));
    }

    private static String assignedAddress() {
        TaskContext task = TaskContext.get();
        ResourceInformation gpus = task == null ? null : task.resourcesJMap().get("gpu");
        return gpus == null || gpus.addresses().length == 0 ? UNASSIGNED : gpus.addresses()[0];
    }

    private static Device deviceAt(String address) {
        if (address.equals(UNASSIGNED)) {
            return Device.preferred();
        }
        List<Device> gpus = gpus();
        Optional<Device> found = GpuAddress.find(
                        address,
                        gpus.stream().map(GpuAddress::of).toList(),
                        System.getenv().keySet())
                .map(gpus::get);
        if (found.isEmpty()) {
            LOG.warn(
                    "Gatun cannot tell which of the OpenCL GPUs {} is Spark's GPU \"{}\", and uses its preferred device."
                            + " A discovery script that prints PCI addresses, or NVIDIA's UUIDs, avoids this.",
                    gpus,
                    address);
        }
        return found.orElseGet(Device::preferred);
    }

    private static List<Device> gpus() {
        try {
            return Device.all().stream().filter(Device::isGpu).toList();
        } catch (GatunException noOpenCl) {
            LOG.warn("Spark assigned a GPU, and Gatun finds no OpenCL device. {}", noOpenCl.getMessage());
            return List.of();
        }
    }

    private static Context open(Resources resources) {
        Context context = Context.open(resources.device, resources.threads);
        LOG.info("Gatun opened {}; threads for each task: {}", resources.device, resources.threads);
        return context;
    }
}
