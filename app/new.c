#include "app/commands.h"
#include "lua/host.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_FILES = 16
};

typedef struct new_game {
    file_path paths[MAX_FILES];
    const char *texts[MAX_FILES];
    int count;
} new_game;

static bool plan_files(new_game *plan, const char *folder, const char *inner, const embedded_file *files) {
    for (; files->name && plan->count < MAX_FILES; files++, plan->count++) {
        file_path *path = &plan->paths[plan->count];
        plan->texts[plan->count] = files->text;
        if (!path_format(path, "%s/%s%s", folder, inner, files->name))
            return REFUSE("%s: the path is too long", folder);
        if (lstat(path->text, &(struct stat){0}) == 0)
            return REFUSE("%s is there already, and nothing was changed; choose another folder", path->text);
    }
    return true;
}

static bool create_file(const char *path, const char *text) {
    make_folders_for(path);
    FILE *file = fopen(path, "wx");
    if (!file)
        return REFUSE("%s: cannot create it: %s", path, strerror(errno));
    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written)
        return true;
    report(KILN_LOG_ERROR, "%s: cannot write it: %s", path, strerror(errno));
    remove(path);
    return false;
}

int command_new(const options *given) {
    const char *folder = given->operands[0];
    if (!*folder) {
        report(KILN_LOG_ERROR, "name a folder, as in 'kiln new game'");
        return EXIT_USAGE;
    }
    new_game plan = {0};
    if (!plan_files(&plan, folder, "", script_template) ||
        !plan_files(&plan, folder, ".kiln/", script_definitions))
        return EXIT_FAILURE;
    // Folders that are made on the way to a file are private, and a project's is not.
    mkdir(folder, 0777);
    for (int i = 0; i < plan.count; i++)
        if (!create_file(plan.paths[i].text, plan.texts[i])) {
            while (i-- > 0)
                remove(plan.paths[i].text);
            return EXIT_FAILURE;
        }
    printf("Made a game in %s. Play it with 'kiln %s%s', and edit its main.lua while it runs.\n", folder,
           strchr(folder, '/') ? "" : "./", folder);
    return EXIT_SUCCESS;
}
