// Temporary: include "base/library_files.h".
#include "base/library_files.h"
