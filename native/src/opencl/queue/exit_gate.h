/* Keeps drivers idle while the process exits. exit() destroys a driver's compiler under any thread that still uses it,
 * and a JVM's other threads run on to the very end. */
#ifndef GATUN_OPENCL_EXIT_GATE_H
#define GATUN_OPENCL_EXIT_GATE_H

#include "core/api.h"

/* These enclose driver calls that are made without a context's lock, and do not nest. Once the process is exiting,
 * exit_gate_enter does not return. */
void exit_gate_enter(void);
void exit_gate_leave(void);

/* Puts the gate ahead of the exit handlers that drivers have registered so far. */
void exit_gate_arm(void);

/* The exit handler itself. */
void exit_gate_close(void);

/* At exit, a watched context is drained and then stays locked. Both are called inside the gate. */
void exit_gate_watch(gatun_context *context);
void exit_gate_forget(gatun_context *context);

#endif
