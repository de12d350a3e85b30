/* Undoes what drivers do to the process's signal handlers where the guard has not prevented it. */
#ifndef GATUN_OS_SIGNALS_H
#define GATUN_OS_SIGNALS_H

/* Replaces each handler that is a driver's or LLVM's with the one before it, and remembers all others. It is called
 * before and after whatever may start a driver or a compiler. */
void signals_mend(void);

#endif
