/// Each command returns the program's exit status.
#ifndef KILN_APP_COMMANDS_H
#define KILN_APP_COMMANDS_H

#include "app/options.h"

int command_play(const options *given);
int command_render(const options *given);
int command_script(const options *given);
int command_new(const options *given);
int command_info(const options *given);
int command_convert(const options *given);
int command_presets(const options *given);
int command_rules(const options *given);
int command_bench(const options *given);

#endif
