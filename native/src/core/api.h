/* gatun.h as the library's own sources see it: its functions are the only exported symbols. */
#ifndef GATUN_CORE_API_H
#define GATUN_CORE_API_H

#pragma GCC visibility push(default)
#include "gatun.h"
#pragma GCC visibility pop

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
