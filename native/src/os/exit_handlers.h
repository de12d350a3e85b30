/* The functions that exit() runs, newest first. The destructors of C++ statics are among them. */
#ifndef GATUN_OS_EXIT_HANDLERS_H
#define GATUN_OS_EXIT_HANDLERS_H

void exit_handler_add(void (*handler)(void));

/* Adds `handler` again whenever the library or one of its dependencies adds one. All calls name the same handler. */
void exit_handler_keep_first(void *library, void (*handler)(void));

#endif
