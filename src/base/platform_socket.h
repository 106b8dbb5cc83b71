/// A UDP socket that only receives.
#ifndef KILN_BASE_PLATFORM_SOCKET_H
#define KILN_BASE_PLATFORM_SOCKET_H

#include "kiln/base.h"

typedef struct udp_socket {
    int descriptor;
    uint16_t port; ///< The one it was given, if 0 was asked for.
} udp_socket;

/// `address` is numeric IPv4, so no name is ever looked up.
kiln_status udp_listen(const char *address, uint16_t port, udp_socket *opened);
void udp_close(const udp_socket *listener);

/// Takes one datagram, or returns false at once if none is waiting.
bool udp_receive(const udp_socket *listener, void *bytes, size_t capacity, size_t *size);

#endif
