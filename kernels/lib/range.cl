/* range: the powers of two that bring a sum of squares back into range.
 *
 * A sum from SAFE_SUM to REAL_MAX has lost nothing that matters. Below that, every element times UP has a normal square
 * and the sum cannot overflow. Above it, elements times DOWN cannot overflow a sum of 2^40 squares, and those that
 * underflow are too small to count. */
#pragma once

#ifdef DOUBLE
#define SAFE_SUM 0x1p-400
#define UP 0x1p600
#define DOWN 0x1p-600
#define SMALL_ELEMENT 0x1p-200
#define LARGE_ELEMENT 0x1p500
#else
#define SAFE_SUM 0x1p-60f
#define UP 0x1p90f
#define DOWN 0x1p-90f
#define SMALL_ELEMENT 0x1p-30f
#define LARGE_ELEMENT 0x1p60f
#endif
