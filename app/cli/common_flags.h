#pragma once

#include "app/cli/command_line.h"

// Flags that commands of several files have.

namespace headway::cli {

/// CommandLine::add calls these two. The second accepts, with a warning, the flags that would
/// change a result elsewhere and that `uses` leaves out.
void addCommonFlags(Flags flags, Options& options, unsigned uses);
void addIgnoredFlags(Flags flags, Options& options, unsigned uses);
void addIgnoredFlag(Flags flags, Options& options, const std::string& flag);

/// --data, for the data to probe.
void addProbingData(Flags flags, Options& options);
/// --out, which is required.
void addOut(Flags flags, Options& options, const std::string& help);
/// --direction and --positions.
void addDirectionFlags(Flags flags, Options& options);
/// --benefit and --kl-budget.
void addTuningFlags(Flags flags, Options& options);

} // namespace headway::cli
