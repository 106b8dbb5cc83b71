/// Frames read back as a stream. Drawing, reading and the caller's own work all overlap.
#ifndef KILN_CAPTURE_H
#define KILN_CAPTURE_H

#include "kiln/hud.h"
#include "kiln/render.h"

typedef struct kiln_capture kiln_capture;

/// Rows run from the top, with no padding.
typedef enum kiln_pixel_format {
    KILN_PIXELS_OPAQUE, ///< Four bytes, as in kiln_image's `srgb`.
    /// The same with straight alpha. A visible sky has alpha 0. With the sky hidden, glows are as opaque as
    /// they need to be for the frame over black to equal the opaque one.
    KILN_PIXELS_ALPHA,
    /// Planes of Y, Cb and Cr by the BT.709 matrix, in limited range. Cb and Cr have half the width and
    /// height, rounded up, and are sited on the left.
    KILN_PIXELS_YUV420,
    KILN_PIXEL_FORMATS,
} kiln_pixel_format;

typedef struct kiln_frame {
    int64_t number; ///< From 0, in the order they were added.
    int width, height;
    const uint8_t *bytes; ///< Valid until the callback returns.
    size_t size;
} kiln_frame;

/// Runs on a thread of the capture's, and must not use the engine. A failure ends the capture; its message is
/// that thread's kiln_error().
typedef kiln_status kiln_frame_fn(void *user, const kiln_frame *frame);

typedef struct kiln_capture_desc {
    kiln_render_desc picture;
    kiln_pixel_format format;
    kiln_frame_fn *take;
    void *user;
    bool parallel; ///< `take` runs on as many threads as the engine has, in any order. Otherwise in order.
} kiln_capture_desc;

/// Makes every buffer that it will need. Close the capture before its engine.
KILN_API kiln_status kiln_capture_open(kiln_engine *engine, const kiln_capture_desc *desc,
                                       kiln_capture **capture);

/// Draws the scene as kiln_render() would, under `hud` unless that is NULL, and does not wait for the result.
/// It blocks only while the GPU or `take` is several frames behind. Returns any failure so far.
KILN_API kiln_status kiln_capture_add(kiln_capture *capture, kiln_hud *hud);

/// Waits until `take` has returned for every frame.
KILN_API kiln_status kiln_capture_flush(kiln_capture *capture);

/// Drops the frames that `take` has not been given.
KILN_API void kiln_capture_close(kiln_capture *capture);

#endif
