#include "sim/exec/executor.h"

#include "base/text.h"

#include <stdlib.h>

struct executor {
    program *code;
};

executor *executor_create(program *code)
{
    executor *self = allocate(1, sizeof *self);
    self->code = code;
    return self;
}

void executor_destroy(executor *self)
{
    free(self);
}

launch_result executor_run(executor *self, const launch *config, observer *observers)
{
    return launch_run(self->code, config, observers);
}
