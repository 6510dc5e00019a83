#pragma once

#include "sessions/evaluation_requests.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace headway::cli {

/// The command line, parsed. What the user left out is empty, unless its default is a constant.
struct Options {
    bool json = false;
    std::string session;
    std::string model;
    std::vector<std::string> models; ///< For a command that takes several.
    std::string revision;
    Compute compute;
    std::uint64_t seed = 0;
    std::vector<std::string> data;
    ColumnChoice columns;
    std::string shard; ///< "I/N", already checked.

    std::optional<std::string> heads;
    std::optional<double> alpha;
    std::optional<DirectionKind> direction;
    Positions positions = Positions::Answer;
    std::vector<std::string> concepts; ///< Each --concept.
    std::vector<std::string> vectors;  ///< Each --vector.

    std::string text; ///< --text or --prompt.
    Decoding decoding;

    /// The flags that belong to evaluations and to sweeps alone. `evaluation.setup` serves both.
    EvaluationRequest evaluation;
    SweepRequest sweep;
    bool tuned = false;
    bool choicesOnly = false;
    std::optional<Metric> benefit;
    std::optional<double> klBudget;

    std::string table;
    std::optional<RunId> run; ///< --run or --sweep.
    std::optional<Method> method;
    Metric metric = Metric::Mc1;

    std::string out;
    std::string figure;
    /// Handed on to the program that draws.
    std::string head;
    std::string axes;
    bool sorted = false;

    /// Every flag that was given, for those whose default is a constant.
    std::set<std::string> given;
    /// Common flags that were given and mean nothing to the command.
    std::vector<std::string> ignored;

    /// Whether any flag asks for steering.
    bool steers() const {
        return heads || alpha || direction || !concepts.empty() || !vectors.empty();
    }
};

} // namespace headway::cli
