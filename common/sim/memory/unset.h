// Temporary: include "sim/memory/memory.h".
#include "sim/memory/memory.h"
