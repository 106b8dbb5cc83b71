#include "app/progress.h"

#include "app/system.h"

#include <math.h>

static const double REDRAW_SECONDS = 0.1;

progress progress_start(const char *task, int total) {
    return (progress){task, total, steady_seconds(), -INFINITY};
}

void progress_show(progress *bar, int done) {
    double now = steady_seconds();
    if (done == bar->total)
        report_status("");
    if (done == bar->total || now - bar->drawn_at < REDRAW_SECONDS)
        return;
    bar->drawn_at = now;
    static const char full[] = "########################";
    const int width = (int)sizeof full - 1;
    double share = (double)done / bar->total, rate = done / (now - bar->started_at);
    message line = {0};
    message_add(&line, "%s [%-*.*s] %2d%% %d/%d", bar->task, width, (int)(share * width), full,
                (int)(share * 100), done, bar->total);
    if (done > 0) {
        long left = lround((bar->total - done) / rate);
        message_add(&line, ", %.1f fps, %ld:%02ld left", rate, left / 60, left % 60);
    }
    report_status(line.text);
}
