#pragma once

#include "app/cli/command.h"

// What --probe-run and --preset mean. Both leave their probe run in Options::run.

namespace headway::cli {

void addProbeRunFlag(Flags flags, Options& options);
/// Adds --preset. The result is `command`, run with the preset in place of the steering flags that
/// were not given.
Command withPresetFlag(Flags flags, Command command);

bool namesProbeRun(const Options& options);
/// For a command that steers only when asked to, and was not.
void warnOfIdleProbeRun(const Context& context);
/// The window answers in the probe run's precision, and a command in float32 unless told.
void warnOfOtherPrecision(const Context& context, const ProbeRun& run);
/// The probe run that --probe-run, --preset or a --sweep in use names; null if none does.
ProbeRunPtr namedProbeRun(Context& context);
/// That one, else the session's latest. Throws InputError if there is none.
ProbeRunPtr chosenProbeRun(Context& context);

} // namespace headway::cli
