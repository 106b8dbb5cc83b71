#ifndef KILN_SHOW_TEXT_FILE_H
#define KILN_SHOW_TEXT_FILE_H

#include "kiln/base.h"

/// Reads a file as UTF-8 with "\n" line ends, whichever it has, and from UTF-16 if its byte-order mark says
/// so. The caller frees the text.
kiln_status text_file_read(const char *path, size_t limit, char **text);

#endif
