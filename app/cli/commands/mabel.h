#pragma once

#include "app/cli/command.h"
#include "sessions/training_run.h"

// What other commands share with `mabel`.

namespace headway::cli {

/// What --data, --positives, --words, --names and --limit say.
struct PairFlags {
    void addTo(Flags flags, Options& options);
    /// Reads the file that --words names.
    PairChoice choice(const Context& context) const;

    PairChoice pairs;
    std::string words;
};

/// Adds the flags of `mabel train`, and returns what reads them: all but the model.
std::function<TrainRequest(const Context&)> addMabelFlags(Flags flags, Options& options);

/// `mabel train --preset cda`, without the flags of the other losses.
void addCdaCommand(CommandLine& line);

} // namespace headway::cli
