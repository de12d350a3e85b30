/* The powers of two that bring a sum of squares back into range.
 *
 * A sum from SAFE_SUM to REAL_MAX has lost nothing that matters. Below that, every element times SCALE_UP has a normal
 * square and the sum cannot overflow. Above it, elements times SCALE_DOWN cannot overflow a sum of 2^40 squares, and
 * those that underflow are too small to count. */
#pragma once

#include "lib/types.cl"

#if DOUBLE
#define SAFE_SUM 0x1p-400
#define SCALE_UP 0x1p600
#define SCALE_DOWN 0x1p-600
#define SMALL_ELEMENT 0x1p-200
#define LARGE_ELEMENT 0x1p500
#else
#define SAFE_SUM 0x1p-60f
#define SCALE_UP 0x1p90f
#define SCALE_DOWN 0x1p-90f
#define SMALL_ELEMENT 0x1p-30f
#define LARGE_ELEMENT 0x1p60f
#endif
