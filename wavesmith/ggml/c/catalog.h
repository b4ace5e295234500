// Finds the entries that serve runs: in memory, on disk, or else from the compiler.
#pragma once

#include "entries.h"

// Gives each run an entry whose code is loaded on the device.
bool find_entries(device *, const run *runs, int count, entry **found);
