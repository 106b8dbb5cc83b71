#include "support/presets.h"

#include "kiln/osc.h"

#define SEND(osc, packet) send_packet(kiln_osc_address(osc), packet, sizeof(packet) - 1)

#define BUNDLE "#bundle\0\0\0\0\0\0\0\0\1"
#define HALF "/a\0\0,f\0\0\x3F\0\0\0"

typedef struct transcript {
    char text[1024];
    bool ended;
} transcript;

static void note(void *user, const kiln_osc_message *message) {
    transcript *heard = user;
    size_t used = strlen(heard->text), room = sizeof heard->text - used;
    if (strcmp(message->address, "/end") == 0)
        heard->ended = true;
    else if (message->has_number)
        snprintf(heard->text + used, room, "%s=%g ", message->address, message->number);
    else
        snprintf(heard->text + used, room, "%s:%s ", message->address, message->text ? message->text : "");
}

static transcript hear(kiln_osc *osc) {
    transcript heard = {0};
    SEND(osc, "/end\0\0\0\0,\0\0\0");
    for (int tries = 0; !heard.ended && tries < 10000000; tries++)
        kiln_osc_poll(osc, note, &heard);
    assert_true(heard.ended);
    return heard;
}

static kiln_osc *listen_anywhere(void) {
    kiln_osc *osc;
    assert_ok(kiln_osc_open("0", &osc));
    return osc;
}

TEST(a_bare_port_is_on_loopback) {
    kiln_osc *osc = listen_anywhere(), *second;
    assert_memory_equal(kiln_osc_address(osc), "127.0.0.1:", 10);
    assert_fails(kiln_osc_open(kiln_osc_address(osc), &second), KILN_ERROR_IO, "choose another port");
    assert_fails(kiln_osc_open("65536", &second), KILN_ERROR_ARGUMENT, "use a port");
    assert_fails(kiln_osc_open("on", &second), KILN_ERROR_ARGUMENT, "use a port");
    assert_fails(kiln_osc_open(":0", &second), KILN_ERROR_ARGUMENT, "numeric IPv4");
    kiln_osc_close(osc);
}

TEST(arguments_of_each_type_arrive) {
    kiln_osc *osc = listen_anywhere();
    SEND(osc, HALF);
    SEND(osc, "/i\0\0,ii\0\xFF\xFF\xFF\xFD\0\0\0\1");
    SEND(osc, "/d\0\0,d\0\0\x40\x04\0\0\0\0\0\0");
    SEND(osc, "/s\0\0,s\0\0bass\0\0\0\0");
    SEND(osc, "/t\0\0,T\0\0");
    SEND(osc, "/f\0\0,F\0\0");
    SEND(osc, "/n\0\0,\0\0\0");
    SEND(osc, "/old\0\0\0\0");
    assert_string_equal(hear(osc).text, "/a=0.5 /i=-3 /d=2.5 /s:bass /t=1 /f=0 /n: /old: ");
    kiln_osc_close(osc);
}

static const char nested[] = BUNDLE "\0\0\0\x0C" HALF "\0\0\0\x1C" BUNDLE "\0\0\0\x08/n\0\0,\0\0\0"
                                    "\0\0\0\x10/s\0\0,s\0\0bass\0\0\0\0";

TEST(bundles_are_unwrapped_in_order) {
    kiln_osc *osc = listen_anywhere();
    SEND(osc, nested);
    assert_string_equal(hear(osc).text, "/a=0.5 /n: /s:bass ");
    kiln_osc_close(osc);
}

TEST(malformed_packets_are_dropped) {
    kiln_osc *osc = listen_anywhere();
    SEND(osc, "");
    SEND(osc, "hello");
    SEND(osc, "/abc");
    SEND(osc, "/a\0\0,f\0\0");
    SEND(osc, "/a\0\0,s\0\0abcd");
    SEND(osc, "/a\0\0,b\0\0\x7F\xFF\xFF\xFF");
    SEND(osc, "/a\0\0,b\0\0");
    SEND(osc, BUNDLE "\xFF\xFF\xFF\xFC" HALF);
    SEND(osc, BUNDLE "\0\0\0\x0B" HALF);
    assert_string_equal(hear(osc).text, "");
    test_random random = {3};
    for (int i = 0; i < 2000; i++) {
        char packet[sizeof nested];
        memcpy(packet, nested, sizeof packet);
        packet[random_int(&random, 0, sizeof packet - 2)] = (char)random_bits(&random);
        send_packet(kiln_osc_address(osc), packet, 4 * (size_t)random_int(&random, 4, sizeof packet / 4));
        hear(osc);
    }
    SEND(osc, HALF);
    assert_string_equal(hear(osc).text, "/a=0.5 ");
    kiln_osc_close(osc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_port_is_on_loopback),
        cmocka_unit_test(arguments_of_each_type_arrive),
        cmocka_unit_test(bundles_are_unwrapped_in_order),
        cmocka_unit_test(malformed_packets_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
