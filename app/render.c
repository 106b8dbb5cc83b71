#include "app/commands.h"
#include "app/picture.h"

#include <string.h>

/// The last run of '#' just before the extension, which stands for the frame's number; empty if none.
typedef struct number_slot {
    int start, digits;
} number_slot;

static number_slot find_number_slot(const char *pattern) {
    int end = (int)(strrchr(pattern, '.') - pattern), start = end;
    while (start > 0 && pattern[start - 1] == '#')
        start--;
    return (number_slot){start, end - start};
}

static bool save_frame(client *host, const char *pattern, number_slot slot, int frame) {
    file_path path;
    if (!path_format(&path, "%.*s%0*d%s", slot.start, pattern, slot.digits, frame,
                     pattern + slot.start + slot.digits))
        return REFUSE("%s: the path is too long", pattern);
    return picture_save(host, path.text);
}

/// Time always starts at frame 0, so that a frame is the same whichever range it is drawn in.
static bool render_frames(client *host, const char *output, frame_range range) {
    number_slot slot = find_number_slot(output);
    for (int frame = 0; frame <= range.last && !host->finished; frame++) {
        if (frame > 0 && !client_update(host, 1 / range.fps))
            return false;
        if (slot.digits > 0 && frame >= range.first && !save_frame(host, output, slot, frame))
            return false;
    }
    return slot.digits > 0 || picture_save(host, output);
}

static bool check_output(const char *output) {
    if (!output)
        return REFUSE("say where the picture goes, as in 'kiln render -o picture.png'");
    return path_has_extension(output, ".png") ||
           REFUSE("%s: cannot write this kind of file; use name.png or name.####.png", output);
}

int command_render(const options *given) {
    const char *output = given->values[OPTION_OUTPUT];
    if (!check_output(output))
        return EXIT_USAGE;
    client host;
    bool well = client_open(&host, given, false) && render_frames(&host, output, given->frames);
    return client_close(&host, well);
}
