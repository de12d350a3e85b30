/* Failures of queued work: what they spoil, and who is told. Every function here needs the context's lock. */
#ifndef GATUN_OPENCL_FAILURE_H
#define GATUN_OPENCL_FAILURE_H

#include "opencl/objects.h"

/* Notes that `call` gave `code` for a command, and marks the buffers that this spoils as lost. */
void failure_of_command(gatun_context *context, const pending_command *command, const char *call, cl_int code);

/* Keeps a failure that spoils no data for the next wait. */
void failure_of_call(gatun_context *context, const char *call, cl_int code);

/* Marks one buffer as lost, through a failure that its caller reports. */
void failure_lose_buffer(gatun_buffer *buffer, const gatun_error *cause);

/* Hands over the unreported failure, if there is one. */
gatun_status failure_report(gatun_context *context, gatun_error *error);

/* Fails if the buffer is lost. */
gatun_status failure_check_buffer(const gatun_buffer *buffer, gatun_error *error);

#endif
