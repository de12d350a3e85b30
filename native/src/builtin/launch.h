/* Runs a variant once for each work-item of a grid. */
#ifndef GATUN_BUILTIN_LAUNCH_H
#define GATUN_BUILTIN_LAUNCH_H

#include "core/backend.h"

/* `slots` may be NULL if the launch has no host argument. */
gatun_status builtin_launch(const gatun_launch *launch, const host_slot slots[], gatun_error *error);

#endif
