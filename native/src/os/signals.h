/* Undoes what a driver does to the process's signal handlers. Pairs of calls may overlap on several threads. */
#ifndef GATUN_OS_SIGNALS_H
#define GATUN_OS_SIGNALS_H

void signals_save(void);
void signals_restore(void);

#endif
