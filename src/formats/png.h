#ifndef KILN_FORMATS_PNG_H
#define KILN_FORMATS_PNG_H

#include "kiln/base.h"

/// Writes four sRGB bytes a pixel, whatever the path ends in.
kiln_status png_write(const char *path, const uint8_t *pixels, int width, int height);

#endif
