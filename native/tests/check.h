/* Assertions. A failed one ends the process. */
#ifndef GATUN_TESTS_CHECK_H
#define GATUN_TESTS_CHECK_H

#include "core/api.h"

#include <string.h>

extern gatun_error error;

_Noreturn void fail_test(const char *file, int line, const char *expectation);

#define CHECK(condition) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == GATUN_OK)
#define FAILS(call, status, text) CHECK((call) == (status) && strstr(error.message, text) != NULL)

#endif
