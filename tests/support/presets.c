#include "support/presets.h"

#include <arpa/inet.h>
#include <unistd.h>

kiln_status try_preset(const char *text, const char *const *settings, kiln_preset **preset) {
    char *whole;
    assert_true(asprintf(&whole, "system = \"voxel\"\n%s", text) > 0);
    kiln_status status = kiln_preset_load(&(kiln_preset_desc){"test.toml", whole, settings}, preset);
    free(whole);
    return status;
}

kiln_preset *preset_of(const char *text) {
    kiln_preset *preset;
    assert_ok(try_preset(text, NULL, &preset));
    return preset;
}

double parameter_at(kiln_preset *preset, kiln_parameter parameter, kiln_signals signals, double seconds) {
    double values[KILN_PARAMETERS];
    kiln_preset_evaluate(preset, &signals, 0.25, seconds, values);
    return values[parameter];
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void send_packet(const char *address, const void *bytes, size_t size) {
    struct sockaddr_in target = {.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)strtol(strchr(address, ':') + 1, NULL, 10)),
                                 .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int sender = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(sendto(sender, bytes, size, 0, (struct sockaddr *)&target, sizeof target), size);
    close(sender);
}
