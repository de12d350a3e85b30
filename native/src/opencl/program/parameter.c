/* A kernel's signature. */
#include "opencl/driver/codes.h"
#include "opencl/driver/info_text.h"
#include "opencl/entries.h"
#include "opencl/objects.h"
#include "opencl/queue/exit_gate.h"

static uint64_t space_of(cl_kernel_arg_address_qualifier qualifier) {
    switch (qualifier) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return GATUN_SPACE_GLOBAL;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return GATUN_SPACE_CONSTANT;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return GATUN_SPACE_LOCAL;
    default:
        return GATUN_SPACE_PRIVATE;
    }
}

static uint64_t access_of(uint64_t space, cl_kernel_arg_access_qualifier image, cl_kernel_arg_type_qualifier type) {
    if (image == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) {
        return GATUN_ACCESS_WRITE;
    }
    if (image == CL_KERNEL_ARG_ACCESS_READ_WRITE) {
        return GATUN_ACCESS_READ | GATUN_ACCESS_WRITE;
    }
    bool only_reads = image == CL_KERNEL_ARG_ACCESS_READ_ONLY || (type & CL_KERNEL_ARG_TYPE_CONST) != 0 ||
                      space == GATUN_SPACE_CONSTANT || space == GATUN_SPACE_PRIVATE;
    return only_reads ? GATUN_ACCESS_READ : GATUN_ACCESS_READ | GATUN_ACCESS_WRITE;
}

static gatun_status describe(info_subject parameter, gatun_parameter *out, gatun_error *error) {
    cl_kernel kernel = parameter.kernel;
    cl_uint index = parameter.parameter;
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier image = 0;
    cl_kernel_arg_type_qualifier type = 0;
    cl_int code = cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (code == CL_SUCCESS) {
        code = cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof image, &image, NULL);
    }
    if (code == CL_SUCCESS) {
        code = cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof type, &type, NULL);
    }
    out->space = space_of(space);
    out->access = access_of(out->space, image, type);
    gatun_status status = error_check(error, "clGetKernelArgInfo", code);
    if (status == GATUN_OK) {
        status = info_text_into(parameter, CL_KERNEL_ARG_TYPE_NAME, out->type, sizeof out->type, error);
    }
    if (status == GATUN_OK) {
        status = info_text_into(parameter, CL_KERNEL_ARG_NAME, out->name, sizeof out->name, error);
    }
    return status;
}

gatun_status opencl_kernel_parameter(gatun_kernel *kernel, uint64_t index, gatun_parameter *out, gatun_error *error) {
    exit_gate_enter();
    gatun_status status =
        describe((info_subject){.kernel = STATE(kernel)->handle, .parameter = (cl_uint)index}, out, error);
    exit_gate_leave();
    return status;
}
