/* The one launch that serves every kernel. */
#ifndef GATUN_OPENCL_LAUNCH_H
#define GATUN_OPENCL_LAUNCH_H

#include "opencl/objects.h"

/* Fails if the driver would abort over the launch. It needs no lock. */
gatun_status launch_check_driver(const gatun_launch *launch, gatun_error *error);

/* Queues a checked launch; `slots` holds the buffers of its host arguments. It needs the context's lock. */
gatun_status launch_submit(const gatun_launch *launch, buffer_state slots[], gatun_error *error);

#endif
