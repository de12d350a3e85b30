#include "command_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Noreturn void die(const char *problem, const char *detail) {
    (void)fprintf(stderr, "gatun_launch_latency: %s: %s\n", problem, detail);
    exit(EXIT_FAILURE);
}

long long parse_integer(const char *text) {
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end != '\0') {
        die("expected an integer", text);
    }
    return value;
}

size_t parse_size(const char *text) {
    long long value = parse_integer(text);
    if (value < 1) {
        die("expected a positive size", text);
    }
    return (size_t)value;
}

double parse_real(const char *text) {
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end != '\0') {
        die("expected a number", text);
    }
    return value;
}

cl_uint parse_grid(char *text, size_t sizes[3]) {
    cl_uint count = 0;
    for (const char *size = strsep(&text, ","); size != NULL; size = strsep(&text, ",")) {
        if (count == 3) {
            die("a grid has at most three sizes", size);
        }
        sizes[count++] = parse_size(size);
    }
    return count;
}

size_t parse_hex(const char *text, unsigned char out[GATUN_VALUE_BYTES]) {
    size_t digits = strlen(text);
    if (digits % 2 != 0 || digits / 2 > GATUN_VALUE_BYTES || strspn(text, "0123456789abcdefABCDEF") != digits) {
        die("expected at most 4096 pairs of hexadecimal digits", text);
    }
    for (size_t i = 0; i < digits / 2; i++) {
        out[i] = (unsigned char)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    }
    return digits / 2;
}

char *read_file(const char *path, size_t *bytes) {
    struct stat about;
    FILE *file = fopen(path, "rb");
    if (file == NULL || fstat(fileno(file), &about) != 0) {
        die("cannot open", path);
    }
    *bytes = (size_t)about.st_size;
    char *contents = calloc(*bytes + 1, 1);
    if (contents == NULL || fread(contents, 1, *bytes, file) != *bytes) {
        die("cannot read", path);
    }
    (void)fclose(file);
    return contents;
}
