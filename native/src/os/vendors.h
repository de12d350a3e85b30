/* The driver libraries that the OpenCL loader will open, found the way that it finds them. */
#ifndef GATUN_OS_VENDORS_H
#define GATUN_OS_VENDORS_H

/* The name by which the system's OpenCL loader is opened. */
const char *vendors_loader_name(void);

/* Where the .icd files are, or NULL on a system that has none, and whose loader comes with its drivers. */
const char *vendors_location(void);

/* Calls `visit` with the name or path of each registered library. */
void vendors_each(void (*visit)(const char *library, void *state), void *state);

/* Opens the loader that came with the system, or returns NULL. Another, such as conda's or NixOS's, may come first on
 * the library path, and reads a folder of its own. */
void *vendors_system_loader(void);

#endif
