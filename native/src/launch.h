/* The one launch that serves every kernel. */
#ifndef GATUN_LAUNCH_H
#define GATUN_LAUNCH_H

#include "buffer.h"

/* Checks everything that a driver might not, but host arguments. */
gatun_status launch_check(const gatun_launch *launch, gatun_error *error);

/* Queues a checked launch; `slots` holds the buffers of its host arguments. It needs the context's lock. */
gatun_status launch_submit(const gatun_launch *launch, gatun_buffer slots[], gatun_error *error);

#endif
