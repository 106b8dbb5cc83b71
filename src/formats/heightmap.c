#include "base/platform.h"
#include "base/status.h"
#include "kiln/terrain.h"

#include <spng.h>
#include <stdlib.h>

/// More than the largest heightmap takes, in 16-bit colour that does not compress.
enum {
    LARGEST_FILE = 640 << 20
};

typedef struct pixel {
    uint16_t red, green, blue, alpha;
} pixel;

/// Decodes a row at a time, so as to need little more memory than the samples do.
static int decode_rows(spng_ctx *decoder, size_t width, pixel *row, uint16_t *samples) {
    int error = spng_decode_image(decoder, NULL, 0, SPNG_FMT_RGBA16, SPNG_DECODE_PROGRESSIVE);
    struct spng_row_info info;
    while (!error && !(error = spng_get_row_info(decoder, &info))) {
        uint16_t *heights = samples + info.row_num * width;
        // A pass of an interlaced picture sets only some of a row's pixels.
        for (size_t x = 0; x < width; x++)
            row[x] = (pixel){heights[x], heights[x], heights[x], 0};
        error = spng_decode_row(decoder, row, width * sizeof *row);
        for (size_t x = 0; x < width; x++)
            heights[x] = (uint16_t)((row[x].red + row[x].green + row[x].blue) / 3);
    }
    return error == SPNG_EOI ? 0 : error;
}

static kiln_status refuse(const char *path, int error) {
    if (error == SPNG_EMEM)
        return FAIL_MEMORY();
    return FAIL(KILN_ERROR_FORMAT, "%s: cannot read it as a PNG (%s); save the heightmap as a grey PNG", path,
                spng_strerror(error));
}

static kiln_status decode(spng_ctx *decoder, const char *path, kiln_heightmap *heightmap) {
    struct spng_ihdr header;
    int error = spng_get_ihdr(decoder, &header);
    if (error)
        return refuse(path, error);
    if (header.width > KILN_MAX_HEIGHTMAP_SIDE || header.height > KILN_MAX_HEIGHTMAP_SIDE)
        return FAIL(KILN_ERROR_LIMIT, "%s: the heightmap is %u by %u; scale it down to at most %d a side",
                    path, header.width, header.height, KILN_MAX_HEIGHTMAP_SIDE);
    uint16_t *samples = calloc((size_t)header.width * header.height, sizeof *samples);
    pixel *row = malloc(header.width * sizeof *row);
    error = samples && row ? decode_rows(decoder, header.width, row, samples) : SPNG_EMEM;
    free(row);
    if (error) {
        free(samples);
        return refuse(path, error);
    }
    heightmap->width = (int)header.width;
    heightmap->depth = (int)header.height;
    heightmap->samples = samples;
    return KILN_OK;
}

kiln_status kiln_heightmap_load(const char *path, kiln_heightmap *heightmap) {
    if (!path || !heightmap)
        return FAIL(KILN_ERROR_ARGUMENT, "loading a heightmap needs a path and a kiln_heightmap to fill");
    uint8_t *bytes = NULL;
    size_t size = 0;
    TRY(file_read(path, LARGEST_FILE, &bytes, &size));
    spng_ctx *decoder = spng_ctx_new(0);
    int error = decoder ? spng_set_png_buffer(decoder, bytes, size) : SPNG_EMEM;
    kiln_status status = error ? refuse(path, error) : decode(decoder, path, heightmap);
    spng_ctx_free(decoder);
    free(bytes);
    return status;
}

void kiln_heightmap_destroy(kiln_heightmap *heightmap) {
    if (!heightmap)
        return;
    free((void *)heightmap->samples);
    heightmap->samples = NULL;
}
