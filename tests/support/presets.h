#ifndef KILN_TESTS_PRESETS_H
#define KILN_TESTS_PRESETS_H

#include "support/test.h"

#include "kiln/preset.h"

/// Loads `system = "voxel"` and then `text`, which so starts on line 2 of "test.toml".
kiln_status try_preset(const char *text, const char *const *settings, kiln_preset **preset);

/// The same, which must succeed. The caller destroys it.
kiln_preset *preset_of(const char *text);

/// Evaluates a frame, with a population of 0.25.
double parameter_at(kiln_preset *preset, kiln_parameter parameter, kiln_signals signals, double seconds);

void write_bytes(const char *path, const void *bytes, size_t size);

/// Sends a datagram to the port of `address`, on 127.0.0.1.
void send_packet(const char *address, const void *bytes, size_t size);

#endif
