#include "base/platform_folder.h"

#include "base/status.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool folder_exists(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

kiln_status folder_list(const char *path, folder_entry_fn *each, void *user) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, versionsort);
    if (count < 0)
        return FAIL(KILN_ERROR_IO, "%s: cannot list the folder: %s", path, strerror(errno));
    kiln_status status = KILN_OK;
    for (int i = 0; i < count; i++) {
        if (status == KILN_OK && entries[i]->d_name[0] != '.')
            status = each(user, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}
