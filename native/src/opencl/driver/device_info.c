#include "opencl/driver/device_info.h"

#include "opencl/driver/codes.h"
#include "opencl/driver/diagnosis.h"
#include "opencl/driver/info_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From cl_khr_device_uuid, cl_khr_pci_bus_info, and NVIDIA's and AMD's attribute queries, which older headers lack. */
enum { UUID = 0x106A, PCI_BUS_INFO = 0x410F, NV_PCI_BUS = 0x4008, NV_PCI_SLOT = 0x4009, AMD_TOPOLOGY = 0x4037 };
enum { NV_CAPABILITY_MAJOR = 0x4000, NV_CAPABILITY_MINOR = 0x4001 };

/* A series of queries that stops at the first failure. */
typedef struct inquiry {
    const device *device;
    gatun_status status;
    gatun_error *error;
} inquiry;

static void ask(inquiry *about, cl_device_info property, void *out, size_t bytes) {
    if (about->status == GATUN_OK) {
        about->status = error_check(about->error, "clGetDeviceInfo",
                                    cl.GetDeviceInfo(about->device->id, property, bytes, out, NULL));
    }
}

static uint32_t ask_32(inquiry *about, cl_device_info property) {
    cl_uint value = 0;
    ask(about, property, &value, sizeof value);
    return value;
}

_Static_assert(sizeof(size_t) == sizeof(uint64_t), "size_t properties are read as 64 bits");

static uint64_t ask_64(inquiry *about, cl_device_info property) {
    cl_ulong value = 0;
    ask(about, property, &value, sizeof value);
    return value;
}

static void ask_text(inquiry *about, info_subject subject, cl_uint property, char *out, size_t capacity) {
    if (about->status == GATUN_OK) {
        about->status = info_text_into(subject, property, out, capacity, about->error);
    }
}

static void ask_names(inquiry *about, gatun_device_info *info) {
    info_subject platform = {.platform = about->device->platform};
    info_subject itself = {.device = about->device->id};
    char platform_version[160] = "";
    char driver_version[80] = "";
    ask_text(about, itself, CL_DEVICE_NAME, info->name, sizeof info->name);
    ask_text(about, platform, CL_PLATFORM_NAME, info->platform, sizeof info->platform);
    ask_text(about, platform, CL_PLATFORM_VERSION, platform_version, sizeof platform_version);
    ask_text(about, itself, CL_DRIVER_VERSION, driver_version, sizeof driver_version);
    (void)snprintf(info->driver, sizeof info->driver, "%s; driver %s", platform_version, driver_version);
}

static uint64_t ask_features(inquiry *about, const char *extensions) {
    uint64_t type = ask_64(about, CL_DEVICE_TYPE);
    uint64_t arithmetic = ask_64(about, CL_DEVICE_SINGLE_FP_CONFIG);
    bool gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    bool cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    bool shared = ask_32(about, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 || (cpu && !gpu);
    uint64_t features = 0;
    features |= gpu ? GATUN_DEVICE_GPU : 0;
    features |= cpu ? GATUN_DEVICE_CPU : 0;
    features |= shared ? GATUN_DEVICE_SHARES_HOST_MEMORY : 0;
    features |= strstr(extensions, "cl_khr_fp64") != NULL ? GATUN_DEVICE_FP64 : 0;
    features |= ask_32(about, CL_DEVICE_IMAGE_SUPPORT) != 0 ? GATUN_DEVICE_IMAGES : 0;
    features |= (arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0 ? GATUN_DEVICE_EXACT_DIVIDE_SQRT : 0;
    features |= (arithmetic & CL_FP_DENORM) != 0 ? GATUN_DEVICE_SUBNORMALS : 0;
    return features;
}

static void ask_limits(inquiry *about, gatun_device_info *info) {
    info->compute_units = ask_32(about, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->max_group_size = ask_64(about, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->local_bytes = ask_64(about, CL_DEVICE_LOCAL_MEM_SIZE);
    info->constant_bytes = ask_64(about, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->global_bytes = ask_64(about, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_buffer_bytes = ask_64(about, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    uint32_t alignment_bits = ask_32(about, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    info->origin_alignment = alignment_bits < 8 ? 1 : alignment_bits / 8;
    if ((info->features & GATUN_DEVICE_IMAGES) != 0) {
        info->max_image_width = ask_64(about, CL_DEVICE_IMAGE2D_MAX_WIDTH);
        info->max_image_height = ask_64(about, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    }
}

/* Some drivers list one of these extensions and then refuse its query, which must not cost the user the device. */
static bool ask_optional(const device *entry, cl_device_info property, void *out, size_t bytes) {
    return cl.GetDeviceInfo(entry->id, property, bytes, out, NULL) == CL_SUCCESS;
}

static void find_pci_address(device *entry, const char *extensions) {
    struct {
        cl_uint domain, bus, device, function;
    } pci = {0};
    bool known =
        strstr(extensions, "cl_khr_pci_bus_info") != NULL && ask_optional(entry, PCI_BUS_INFO, &pci, sizeof pci);
    cl_uint slot = 0;
    if (!known && strstr(extensions, "cl_nv_device_attribute_query") != NULL) {
        known = ask_optional(entry, NV_PCI_BUS, &pci.bus, sizeof pci.bus) &&
                ask_optional(entry, NV_PCI_SLOT, &slot, sizeof slot);
        pci.device = slot >> 3U;
        pci.function = slot & 7U;
    }
    unsigned char topology[24]; /* A kind, which is 1 for PCIe; at the end, the bus, the device and the function. */
    if (!known && strstr(extensions, "cl_amd_device_attribute_query") != NULL &&
        ask_optional(entry, AMD_TOPOLOGY, topology, sizeof topology) && topology[0] == 1) {
        known = true;
        pci.bus = topology[21];
        pci.device = topology[22];
        pci.function = topology[23];
    }
    if (known) {
        (void)snprintf(entry->info.pci_address, sizeof entry->info.pci_address, "%04x:%02x:%02x.%x", pci.domain,
                       pci.bus, pci.device, pci.function);
    }
}

static void find_uuid(device *entry, const char *extensions) {
    unsigned char uuid[16];
    if (strstr(extensions, "cl_khr_device_uuid") == NULL || !ask_optional(entry, UUID, uuid, sizeof uuid)) {
        return;
    }
    char *out = entry->info.uuid;
    for (size_t i = 0; i < sizeof uuid; i++) {
        out += snprintf(out, sizeof "-ff", "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid[i]);
    }
}

static void find_nvidia_capability(device *entry, const char *extensions) {
    cl_uint major = 0;
    cl_uint minor = 0;
    bool known = strstr(entry->info.platform, "NVIDIA") != NULL &&
                 strstr(extensions, "cl_nv_device_attribute_query") != NULL &&
                 ask_optional(entry, NV_CAPABILITY_MAJOR, &major, sizeof major) &&
                 ask_optional(entry, NV_CAPABILITY_MINOR, &minor, sizeof minor);
    entry->nvidia_capability = known ? 10 * major + minor : 0;
}

static gatun_status check_usable(inquiry *about, const char *name) {
    char version[GATUN_NAME_BYTES] = "";
    ask_text(about, (info_subject){.device = about->device->id}, CL_DEVICE_VERSION, version, sizeof version);
    bool ready = ask_32(about, CL_DEVICE_AVAILABLE) != 0 && ask_32(about, CL_DEVICE_COMPILER_AVAILABLE) != 0;
    if (about->status != GATUN_OK) {
        return about->status;
    }
    if (strstr(version, "OpenCL 1.0") == version || strstr(version, "OpenCL 1.1") == version) {
        return FAIL(about->error, GATUN_NO_DEVICE, "%s offers %s, and Gatun needs OpenCL 1.2. Update its driver.", name,
                    version);
    }
    if (!ready) {
        return FAIL(about->error, GATUN_NO_DEVICE, "%s is unavailable or has no compiler. Reinstall its driver.", name);
    }
    return about->device->is_pocl_cpu ? diagnose_pocl(about->error) : GATUN_OK;
}

static void note_quirks(inquiry *about, device *entry) {
    char version[GATUN_NAME_BYTES] = "";
    ask_text(about, (info_subject){.device = entry->id}, CL_DRIVER_VERSION, version, sizeof version);
    bool is_nvidia = strstr(entry->info.platform, "NVIDIA") != NULL;
    entry->finish_reports_faults = is_nvidia;
    entry->understates_groups = is_nvidia;
    bool is_pocl = strcmp(entry->info.platform, POCL_PLATFORM) == 0;
    bool before_7 = strtol(version, NULL, 10) < 7;
    entry->is_pocl_cpu = is_pocl && (entry->info.features & GATUN_DEVICE_CPU) != 0;
    entry->one_queue_per_program = entry->is_pocl_cpu && before_7;
    entry->faulty_sub_buffers = is_pocl && !before_7;
}

gatun_status device_describe(device *entry, gatun_error *error) {
    gatun_device_info *info = &entry->info;
    memset(info, 0, sizeof *info);
    char *extensions = NULL;
    inquiry about = {.device = entry, .error = error};
    about.status = info_text((info_subject){.device = entry->id}, CL_DEVICE_EXTENSIONS, &extensions, error);
    if (extensions == NULL) {
        return about.status;
    }
    ask_names(&about, info);
    info->features = ask_features(&about, extensions);
    ask_limits(&about, info);
    find_pci_address(entry, extensions);
    find_uuid(entry, extensions);
    find_nvidia_capability(entry, extensions);
    note_quirks(&about, entry);
    free(extensions);
    return check_usable(&about, info->name);
}
