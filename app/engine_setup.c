#include "app/engine_setup.h"

kiln_engine_desc engine_desc_for(const settings *set, file_path *cache, atomic_int *errors) {
    bool has_cache = user_path(FOLDER_CACHE, "", cache);
    if (has_cache)
        make_folders_for(cache->text);
    return (kiln_engine_desc){.threads = set->threads,
                              .device = *set->device.text ? set->device.text : NULL,
                              .level_size = set->level_size,
                              .validate = set->validate,
                              .gpu_memory_limit = (size_t)set->gpu_memory << 20,
                              .cache_folder = has_cache ? cache->text : NULL,
                              .log = report_log,
                              .log_user = errors};
}

bool engine_passed_validation(const settings *set, int errors) {
    return !set->validate || errors == 0 || REFUSE("validation failed, with %d errors", errors);
}
