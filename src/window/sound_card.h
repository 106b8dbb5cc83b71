/// SDL's sound devices, carrying float samples.
#ifndef KILN_WINDOW_SOUND_CARD_H
#define KILN_WINDOW_SOUND_CARD_H

#include "kiln/base.h"

enum {
    CARD_FRAMES = 512 ///< In each call of the callback.
};

/// 0 is none.
typedef uint32_t sound_card;

/// Runs on the device's own thread.
typedef void sound_card_fn(void *user, uint8_t *bytes, int size);

/// Starts playing two channels on the default output. A failure's message is SDL's alone.
kiln_status sound_card_play(int rate, sound_card_fn *fill, void *user, sound_card *card);

/// Starts taking two channels from the input that kiln_music_desc describes.
kiln_status sound_card_listen(const char *input, int rate, sound_card_fn *take, void *user, sound_card *card);

/// Whether it has been unplugged.
bool sound_card_lost(sound_card card);

/// Waits for the callback to return.
void sound_card_close(sound_card card);

#endif
