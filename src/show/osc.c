#include "kiln/osc.h"

#include "base/platform_socket.h"
#include "base/status.h"

#include <lo/lo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PACKET = 65536,
    MAX_PACKETS_A_POLL = 1024,
    MAX_BUNDLE_DEPTH = 8,
    BUNDLE_HEADER = 16, ///< "#bundle" and a time tag.
    ADDRESS_SIZE = 32,
};

struct kiln_osc {
    udp_socket listener;
    char address[ADDRESS_SIZE + sizeof ":65535"];
    _Alignas(8) uint8_t packet[MAX_PACKET];
};

static kiln_status split_address(const char *where, char host[ADDRESS_SIZE], uint16_t *port) {
    const char *colon = strrchr(where, ':'), *digits = colon ? colon + 1 : where;
    long number = strtol(digits, NULL, 10);
    if (!*digits || digits[strspn(digits, "0123456789")] || number > UINT16_MAX ||
        (colon && colon - where >= ADDRESS_SIZE))
        return FAIL(KILN_ERROR_ARGUMENT,
                    "cannot listen for OSC on '%s'; use a port such as 9000, or ADDRESS:PORT", where);
    if (colon)
        snprintf(host, ADDRESS_SIZE, "%.*s", (int)(colon - where), where);
    *port = (uint16_t)number;
    return KILN_OK;
}

kiln_status kiln_osc_open(const char *where, kiln_osc **osc) {
    *osc = NULL;
    char host[ADDRESS_SIZE] = "127.0.0.1";
    uint16_t port;
    udp_socket listener;
    TRY(split_address(where ? where : "", host, &port));
    TRY(udp_listen(host, port, &listener));
    *osc = malloc(sizeof **osc);
    if (!*osc) {
        udp_close(&listener);
        return FAIL_MEMORY();
    }
    (*osc)->listener = listener;
    snprintf((*osc)->address, sizeof(*osc)->address, "%s:%d", host, listener.port);
    return KILN_OK;
}

void kiln_osc_close(kiln_osc *osc) {
    if (osc)
        udp_close(&osc->listener);
    free(osc);
}

const char *kiln_osc_address(const kiln_osc *osc) {
    return osc->address;
}

static void read_argument(lo_type type, lo_arg *argument, kiln_osc_message *message) {
    if (type == LO_STRING || type == LO_SYMBOL) {
        message->text = (const char *)argument;
    } else if (type == LO_TRUE || type == LO_FALSE) {
        message->has_number = true;
        message->number = type == LO_TRUE;
    } else if (lo_is_numerical_type(type)) {
        message->has_number = true;
        message->number = (double)lo_hires_val(type, argument);
    }
}

static void deliver_message(uint8_t *bytes, size_t size, kiln_osc_fn *each, void *user) {
    if (size == 0 || bytes[0] != '/')
        return;
    kiln_osc_message message = {.address = (const char *)bytes};
    // Old senders leave the type tags out of a message that has no arguments.
    if (strnlen(message.address, size) / 4 + 1 == size / 4) {
        each(user, &message);
        return;
    }
    lo_message parsed = lo_message_deserialise(bytes, size, NULL);
    if (!parsed)
        return;
    lo_arg **arguments = lo_message_get_argc(parsed) > 0 ? lo_message_get_argv(parsed) : NULL;
    if (arguments)
        read_argument((lo_type)lo_message_get_types(parsed)[0], arguments[0], &message);
    each(user, &message);
    lo_message_free(parsed);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_BUNDLE_DEPTH.
static void deliver(uint8_t *bytes, size_t size, int depth, kiln_osc_fn *each, void *user) {
    if (size % 4 != 0 || depth > MAX_BUNDLE_DEPTH)
        return;
    if (size < BUNDLE_HEADER || memcmp(bytes, "#bundle", sizeof "#bundle") != 0) {
        deliver_message(bytes, size, each, user);
        return;
    }
    for (size_t at = BUNDLE_HEADER; at < size;) {
        size_t length = 0;
        for (int i = 0; i < 4; i++)
            length = length << 8 | bytes[at++];
        if (length > size - at || length % 4 != 0)
            return;
        deliver(bytes + at, length, depth + 1, each, user);
        at += length;
    }
}

void kiln_osc_poll(kiln_osc *osc, kiln_osc_fn *each, void *user) {
    size_t size;
    for (int i = 0; i < MAX_PACKETS_A_POLL && udp_receive(&osc->listener, osc->packet, MAX_PACKET, &size);
         i++)
        deliver(osc->packet, size, 0, each, user);
}
