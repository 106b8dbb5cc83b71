#include "support/program.h"

#include "base/platform.h"

#include <signal.h>
#include <spng.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 240,
    POLL_MICROSECONDS = 30000,
    SAME_COLOUR = 6
};

int enter_home(void **state) {
    (void)state;
    for (char **entry = environ; *entry;) {
        char *name = strndup(*entry, strcspn(*entry, "="));
        if (strncmp(name, "KILN_", 5) == 0 || strncmp(name, "XDG_", 4) == 0 || strstr(name, "DISPLAY"))
            unsetenv(name);
        else
            entry++;
        free(name);
    }
    char search[8192];
    snprintf(search, sizeof search, "%.*s:%s", (int)(strrchr(KILN_PROGRAM, '/') - &KILN_PROGRAM[0]),
             KILN_PROGRAM, getenv("PATH"));
    return setenv("PATH", search, 1) || setenv("HOME", scratch_path(""), 1) ||
           setenv("KILN_VALIDATE", "1", 1) || chdir(scratch_path(""));
}

static bool read_text(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "rb");
    text[file ? fread(text, 1, capacity - 1, file) : 0] = '\0';
    return file && fclose(file) == 0;
}

pid_t start_process(const char *command) {
    pid_t process = fork();
    assert_true(process >= 0);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    return process;
}

int finish_process(pid_t process, int signal) {
    int status;
    assert_int_equal(kill(process, signal), 0);
    assert_int_equal(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

const outcome *shell(const char *format, ...) {
    static outcome result;
    char command[4096], redirected[4200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(redirected, sizeof redirected, "(%s) >.out 2>.err </dev/null", command);
    result.status = finish_process(start_process(redirected), 0);
    assert_true(read_text(".out", result.out, sizeof result.out));
    assert_true(read_text(".err", result.err, sizeof result.err));
    return &result;
}

const outcome *check_outcome(const outcome *result, int status, const char *text, const char *file,
                             int line) {
    if (result->status != status || !strstr(result->err, text)) {
        print_error("exit status %d, expected %d and \"%s\" in:\n%s", result->status, status, text,
                    result->err);
        _fail(file, line);
    }
    return result;
}

void keep_waiting(double *since, const char *condition, const char *file, int line) {
    *since = *since < 0 ? platform_seconds() : *since;
    if (platform_seconds() - *since > PATIENCE_SECONDS) {
        print_error("gave up waiting for %s\n", condition);
        _fail(file, line);
    }
    usleep(POLL_MICROSECONDS);
}

void write_text(const char *path, const char *text) {
    assert_ok(file_write(path, text, strlen(text)));
}

bool file_holds(const char *path, const char *text) {
    static char held[1 << 16];
    return read_text(path, held, sizeof held) && strstr(held, text);
}

bitmap read_png(const char *path) {
    uint8_t *bytes;
    size_t size;
    assert_ok(file_read(path, SIZE_MAX / 2, &bytes, &size));
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    assert_true(spng_set_png_buffer(decoder, bytes, size) == 0 && spng_get_ihdr(decoder, &header) == 0);
    size = (size_t)header.width * header.height * 4;
    bitmap picture = {(int)header.width, (int)header.height, malloc(size)};
    assert_int_equal(spng_decode_image(decoder, picture.pixels, size, SPNG_FMT_RGBA8, 0), 0);
    spng_ctx_free(decoder);
    free(bytes);
    return picture;
}

double bitmap_difference(bitmap a, bitmap b) {
    assert_true(a.width == b.width && a.height == b.height);
    int differing = 0;
    for (size_t i = 0; i < (size_t)a.width * a.height * 4; i += 4)
        differing += abs(a.pixels[i] - b.pixels[i]) > SAME_COLOUR ||
                     abs(a.pixels[i + 1] - b.pixels[i + 1]) > SAME_COLOUR ||
                     abs(a.pixels[i + 2] - b.pixels[i + 2]) > SAME_COLOUR;
    return (double)differing / (a.width * a.height);
}
