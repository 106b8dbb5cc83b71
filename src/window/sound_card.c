#include "window/sound_card.h"

#include "base/status.h"
#include "kiln/music.h"

#include <SDL.h>
#include <string.h>

/// Left to itself, SDL would turn Ctrl-C into an event, which a host with no window never reads. It would
/// also hide the monitors that carry what other programs play.
static bool start_audio(void) {
    SDL_SetHintWithPriority(SDL_HINT_AUDIO_INCLUDE_MONITORS, "1", SDL_HINT_DEFAULT);
    bool hinted = !SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS) && SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (hinted)
        SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    return started;
}

static kiln_status open_device(const char *name, bool capture, int rate, sound_card_fn *callback, void *user,
                               sound_card *card) {
    SDL_AudioSpec wanted = {.freq = rate,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = CARD_FRAMES,
                            .callback = callback,
                            .userdata = user};
    *card = SDL_OpenAudioDevice(name, capture, &wanted, NULL, 0);
    if (!*card)
        return FAIL(KILN_ERROR_DEVICE, "%s", SDL_GetError());
    SDL_PauseAudioDevice(*card, 0);
    return KILN_OK;
}

kiln_status sound_card_play(int rate, sound_card_fn *fill, void *user, sound_card *card) {
    *card = 0;
    if (!start_audio())
        return FAIL(KILN_ERROR_DEVICE, "%s", SDL_GetError());
    kiln_status status = open_device(NULL, false, rate, fill, user, card);
    if (status != KILN_OK)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return status;
}

static kiln_status find_input(const char *wanted, const char **found) {
    int count = SDL_GetNumAudioDevices(true), matches = 0;
    char all[ERROR_MESSAGE_SIZE] = "";
    for (int i = 0; i < count; i++) {
        const char *name = SDL_GetAudioDeviceName(i, true);
        if (!name)
            continue;
        if (strcasestr(name, wanted)) {
            *found = name;
            matches++;
        }
        if (strcmp(name, wanted) == 0)
            return KILN_OK;
        snprintf(all + strlen(all), sizeof all - strlen(all), ", \"%s\"", name);
    }
    if (matches == 1)
        return KILN_OK;
    return FAIL(KILN_ERROR_DEVICE, "%s input has that in its name; use one of \"default\"%s",
                matches ? "more than one" : "no", all);
}

static kiln_status open_input(const char *input, int rate, sound_card_fn *take, void *user,
                              sound_card *card) {
    if (!start_audio())
        return FAIL(KILN_ERROR_DEVICE, "%s", SDL_GetError());
    const char *name = NULL;
    kiln_status status = strcmp(input, "default") == 0 ? KILN_OK : find_input(input, &name);
    if (status == KILN_OK)
        status = open_device(name, true, rate, take, user, card);
    if (status != KILN_OK)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return status;
}

kiln_status sound_card_listen(const char *input, int rate, sound_card_fn *take, void *user,
                              sound_card *card) {
    *card = 0;
    if (open_input(input, rate, take, user, card) != KILN_OK)
        return FAIL(KILN_ERROR_DEVICE, "cannot listen to the sound input \"%s\": %s", input, kiln_error());
    return KILN_OK;
}

bool sound_card_lost(sound_card card) {
    return SDL_GetAudioDeviceStatus(card) == SDL_AUDIO_STOPPED;
}

void sound_card_close(sound_card card) {
    if (!card)
        return;
    SDL_CloseAudioDevice(card);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void kiln_music_inputs(kiln_input_name_fn *each, void *user) {
    if (!start_audio())
        return;
    for (int i = 0, count = SDL_GetNumAudioDevices(true); i < count; i++) {
        const char *name = SDL_GetAudioDeviceName(i, true);
        if (name)
            each(user, name);
    }
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}
