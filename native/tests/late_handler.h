/* A library that stands for a driver whose compiler makes a C++ static while it works. */
#ifndef GATUN_TESTS_LATE_HANDLER_H
#define GATUN_TESTS_LATE_HANDLER_H

void late_handler_add(void (*destructor)(void *));

#endif
