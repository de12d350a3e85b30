/* The OpenCL 1.2 entry points, found at run time so that a missing loader is an ordinary failure. */
#ifndef GATUN_OPENCL_LOADER_H
#define GATUN_OPENCL_LOADER_H

#include "core/api.h"

#include <CL/cl.h>

#define OPENCL_FUNCTIONS(X)                                                                                            \
    X(BuildProgram)                                                                                                    \
    X(CreateBuffer)                                                                                                    \
    X(CreateCommandQueue)                                                                                              \
    X(CreateContext)                                                                                                   \
    X(CreateImage)                                                                                                     \
    X(CreateKernel)                                                                                                    \
    X(CreateProgramWithBinary)                                                                                         \
    X(CreateProgramWithSource)                                                                                         \
    X(CreateSubBuffer)                                                                                                 \
    X(EnqueueCopyBuffer)                                                                                               \
    X(EnqueueFillBuffer)                                                                                               \
    X(EnqueueFillImage)                                                                                                \
    X(EnqueueMapBuffer)                                                                                                \
    X(EnqueueMarkerWithWaitList)                                                                                       \
    X(EnqueueMigrateMemObjects)                                                                                        \
    X(EnqueueNDRangeKernel)                                                                                            \
    X(EnqueueReadBuffer)                                                                                               \
    X(EnqueueUnmapMemObject)                                                                                           \
    X(EnqueueWriteBuffer)                                                                                              \
    X(Finish)                                                                                                          \
    X(Flush)                                                                                                           \
    X(GetDeviceIDs)                                                                                                    \
    X(GetDeviceInfo)                                                                                                   \
    X(GetEventInfo)                                                                                                    \
    X(GetEventProfilingInfo)                                                                                           \
    X(GetKernelArgInfo)                                                                                                \
    X(GetKernelInfo)                                                                                                   \
    X(GetKernelWorkGroupInfo)                                                                                          \
    X(GetPlatformIDs)                                                                                                  \
    X(GetPlatformInfo)                                                                                                 \
    X(GetProgramBuildInfo)                                                                                             \
    X(GetProgramInfo)                                                                                                  \
    X(ReleaseCommandQueue)                                                                                             \
    X(ReleaseContext)                                                                                                  \
    X(ReleaseEvent)                                                                                                    \
    X(ReleaseKernel)                                                                                                   \
    X(ReleaseMemObject)                                                                                                \
    X(ReleaseProgram)                                                                                                  \
    X(RetainEvent)                                                                                                     \
    X(SetKernelArg)                                                                                                    \
    X(SetMemObjectDestructorCallback)                                                                                  \
    X(WaitForEvents)

typedef struct opencl_functions {
#define DECLARE(name) __typeof__(cl##name) *(name);
    OPENCL_FUNCTIONS(DECLARE)
#undef DECLARE
} opencl_functions;

/* Constant once devices have been listed. */
extern opencl_functions cl;

/* Each fills `cl`: from the loader that the process finds first, or from the given one. The caller serialises calls. */
gatun_status opencl_load(gatun_error *error);
gatun_status opencl_bind(void *library, gatun_error *error);

#endif
