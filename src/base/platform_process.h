/// Other programs, run with no shell and joined to this one by a pipe.
#ifndef KILN_BASE_PLATFORM_PROCESS_H
#define KILN_BASE_PLATFORM_PROCESS_H

#include "kiln/base.h"

/// Zero is no process.
typedef struct process {
    int id;
    int pipe;       ///< Our end, as a file descriptor.
    int complaints; ///< A file that takes its standard error.
} process;

typedef enum process_pipe {
    PIPE_FROM_PROCESS,
    PIPE_TO_PROCESS
} process_pipe;

/// `arguments` starts with a name to look for on the PATH and ends with NULL. The process does not hear the
/// terminal's Ctrl-C, so that its owner decides how it ends.
kiln_status process_start(const char *const *arguments, process_pipe direction, process *started);

/// False if the process has stopped reading. Leaves SIGPIPE blocked, so call it on a thread of your own.
bool process_write(const process *running, const void *bytes, size_t size);

/// Closes the pipe and waits. True if it exited with 0. `complaints` gets the end of its standard error, or
/// else how it ended.
bool process_finish(process *running, char *complaints, size_t size);

/// Ends it at once. It may be called while another thread uses the pipe, and process_finish() must follow.
void process_kill(const process *running);

#endif
