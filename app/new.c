#include "app/commands.h"
#include "lua/host.h"

#include <stdlib.h>
#include <string.h>

typedef struct planned_file {
    file_path path;
    const char *text;
} planned_file;

static size_t count_files(const embedded_file *files) {
    size_t count = 0;
    while (files[count].name)
        count++;
    return count;
}

static bool plan_files(planned_file *plan, const char *folder, const char *inner,
                       const embedded_file *files) {
    for (; files->name; files++, plan++) {
        plan->text = files->text;
        if (!path_format(&plan->path, "%s/%s%s", folder, inner, files->name))
            return REFUSE("%s: the path is too long", folder);
        if (path_is_taken(plan->path.text))
            return REFUSE("%s is there already, and nothing was changed; choose another folder",
                          plan->path.text);
    }
    return true;
}

static bool write_all_or_none(const planned_file *plan, size_t count, const char *folder) {
    // Stopping would leave half a game, and finishing takes a moment.
    catch_stop_requests();
    make_shared_folder(folder);
    for (size_t i = 0; i < count; i++)
        if (!write_new_file(plan[i].path.text, plan[i].text)) {
            while (i-- > 0)
                remove(plan[i].path.text);
            return false;
        }
    return true;
}

static bool make_game(const char *folder) {
    size_t own = count_files(script_template), count = own + count_files(script_definitions);
    planned_file *plan = calloc(count, sizeof *plan);
    if (!plan)
        return REFUSE("out of memory");
    bool made = plan_files(plan, folder, "", script_template) &&
                plan_files(plan + own, folder, ".kiln/", script_definitions) &&
                write_all_or_none(plan, count, folder);
    free(plan);
    return made;
}

int command_new(const options *given) {
    const char *folder = given->operands[0];
    if (!*folder) {
        report(KILN_LOG_ERROR, "name a folder, as in 'kiln new game'");
        return EXIT_USAGE;
    }
    if (!make_game(folder))
        return EXIT_FAILURE;
    printf("Made a game in %s. Play it with 'kiln %s%s', and edit its main.lua while it runs.\n", folder,
           strchr(folder, '/') ? "" : "./", folder);
    return EXIT_SUCCESS;
}
