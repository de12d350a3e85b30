/* What a kernel's parameter takes. A positive number is the size of a value. Both C and OpenCL C read this file. */
#ifndef GATUN_BUILTIN_PARAMETERS_H
#define GATUN_BUILTIN_PARAMETERS_H

enum { PARAMETER_END = 0, PARAMETER_MEMORY = -1, PARAMETER_LOCAL = -2 };

#endif
