/* Reads the values on the command line. Bad input ends the program with a message. */
#ifndef GATUN_BENCH_COMMAND_LINE_H
#define GATUN_BENCH_COMMAND_LINE_H

#include "opencl/driver/loader.h"

_Noreturn void die(const char *problem, const char *detail);

long long parse_integer(const char *text);
size_t parse_size(const char *text);
double parse_real(const char *text);

/* These return how many sizes or bytes they have read. */
cl_uint parse_grid(char *text, size_t sizes[3]);
size_t parse_hex(const char *text, unsigned char out[GATUN_VALUE_BYTES]);

/* Returns the file's bytes and a NUL, which are never freed. */
char *read_file(const char *path, size_t *bytes);

#endif
