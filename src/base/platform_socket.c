#include "base/platform_socket.h"

#include "base/status.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

kiln_status udp_listen(const char *address, uint16_t port, udp_socket *opened) {
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(port)};
    if (inet_pton(AF_INET, address, &local.sin_addr) != 1)
        return FAIL(KILN_ERROR_ARGUMENT, "'%s' is not a numeric IPv4 address, such as 127.0.0.1", address);
    int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    socklen_t size = sizeof local;
    if (descriptor < 0 || bind(descriptor, (struct sockaddr *)&local, size) != 0 ||
        getsockname(descriptor, (struct sockaddr *)&local, &size) != 0) {
        set_error("cannot listen on %s:%d: %s; choose another port or address", address, port,
                  strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
        return KILN_ERROR_IO;
    }
    *opened = (udp_socket){descriptor, ntohs(local.sin_port)};
    return KILN_OK;
}

void udp_close(const udp_socket *listener) {
    close(listener->descriptor);
}

bool udp_receive(const udp_socket *listener, void *bytes, size_t capacity, size_t *size) {
    ssize_t received = recv(listener->descriptor, bytes, capacity, 0);
    *size = received > 0 ? (size_t)received : 0;
    return received >= 0;
}
