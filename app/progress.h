/// A progress bar on standard error, drawn only if that is a terminal.
#ifndef KILN_APP_PROGRESS_H
#define KILN_APP_PROGRESS_H

typedef struct progress {
    const char *task;
    int total;
    double started_at, drawn_at;
} progress;

progress progress_start(const char *task, int total);
void progress_show(progress *bar, int done);

#endif
