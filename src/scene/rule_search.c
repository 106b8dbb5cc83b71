#include "automaton/trial.h"
#include "base/status.h"
#include "scene/stage.h"

kiln_status kiln_rule_try(kiln_engine *engine, const kiln_rule_trial *trials, size_t count,
                          kiln_rule_verdict *verdicts) {
    TRY(stage_open(engine));
    return trials_run(engine->stage->device, trials, count, verdicts);
}
