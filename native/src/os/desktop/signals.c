/* No driver of these systems takes the JVM's signals. */
#include "os/signals.h"

void signals_mend(void) {
}
