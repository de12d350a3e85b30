#!/usr/bin/env bash
# kernel_calls.sh ARCHIVE fails if a kernel calls anything but the work-item functions and the C library's mem*.
# A call to libm or to the compiler's runtime means that a built-in did not become instructions.
set -euo pipefail
symbols=$(nm --undefined-only --portability --print-file-name "$1")
! grep -Ev '\[variants\.c\.o\]|: (work_item_(id|count)|mem(cpy|move|set)) U|^$' <<<"$symbols"
