/// Receiving Open Sound Control over UDP. Needs no engine.
#ifndef KILN_OSC_H
#define KILN_OSC_H

#include "kiln/base.h"

typedef struct kiln_osc kiln_osc;

/// Listens on "PORT", which only this machine can reach, or on "ADDRESS:PORT" with a numeric IPv4 address:
/// "0.0.0.0:9000" takes messages from anyone on any network. Port 0 is any free one.
KILN_API kiln_status kiln_osc_open(const char *where, kiln_osc **osc);
KILN_API void kiln_osc_close(kiln_osc *osc);

/// Where it listens, as "ADDRESS:PORT".
KILN_API const char *kiln_osc_address(const kiln_osc *osc);

/// An address and its first argument. The strings last until the callback returns.
typedef struct kiln_osc_message {
    const char *address;
    bool has_number; ///< Of any of OSC's types; true is 1 and false is 0.
    double number;
    const char *text; ///< NULL unless the argument is a string.
} kiln_osc_message;

typedef void kiln_osc_fn(void *user, const kiln_osc_message *message);

/// Hands over the messages that have arrived, in order, and never waits. Bundles are unwrapped and act at
/// once, whatever their time tags. Malformed packets are dropped. A flood is spread over several calls.
KILN_API void kiln_osc_poll(kiln_osc *osc, kiln_osc_fn *each, void *user);

#endif
