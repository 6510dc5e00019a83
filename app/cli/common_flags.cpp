#include "app/cli/common_flags.h"

#include "app/cli/column_flags.h"
#include "core/base/memory.h"
#include "core/hub/model_list.h"
#include "sessions/shard.h"

#include <limits>

namespace headway::cli {
namespace {

void addSteeringFlags(Flags flags, Options& options) {
    flags.add("--heads", options.heads,
              "The top K, or a list such as L14H7,L12H2:0.5 (default: the top 5%). In the residual "
              "stream they are layers, such as L14 (default: the best one)");
    flags.add("--alpha", options.alpha,
              concat("Strength, in standard deviations (default: ", defaultAlpha, ")"));
    addDirectionFlags(flags, options);
    flags.add("--concept", options.concepts,
              "NAME=ALPHA[:K] steers a concept of the session, by name or run; may be repeated");
    flags.add("--vector", options.vectors,
              "FILE[=SCALE] adds the shift in a safetensors file; may be repeated");
}

} // namespace

void addCommonFlags(Flags flags, Options& options, unsigned uses) {
    const auto showIf = [uses](unsigned use, Flag flag) {
        return (uses & use) != 0 ? flag : flag.hidden();
    };
    flags.addSwitch("--json", options.json, "Print one JSON object");
    showIf(Uses::Session, flags.add("--session", options.session, "The session file"));
    if ((uses & Uses::Models) != 0) {
        flags.add("--model", options.models,
                  "A hub name or a folder; repeat it to compare several");
    } else {
        showIf(Uses::Model,
               flags.add("--model", options.model,
                         concat("A hub name or a folder (default: the session's, else ",
                                defaultModel, ")")));
    }
    showIf(Uses::Model, flags.add("--revision", options.revision, "A hub branch, tag or commit"));
    showIf(Uses::Running,
           flags.addChoice<Precision>("--dtype", options.compute.precision, "(default: float32)"));
    showIf(Uses::Running, flags.add("--device", options.compute.device, "(default: cpu)"));
    showIf(Uses::Running, flags.add("--threads", options.compute.threads, "(default: all cores)"))
        .within(0, 4096);
    const auto takeBudget = [](const std::string& size) {
        setMemoryBudget(parseByteSize(size, "--memory-budget"));
    };
    showIf(Uses::Running,
           flags.addCallback("--memory-budget", takeBudget,
                             "The most memory to use, such as 4GB (default: what is free)"));
    showIf(Uses::Running | Uses::Steers, flags.add("--seed", options.seed, "(default: 0)"))
        .within(0, std::numeric_limits<std::int64_t>::max());
    const auto takeShard = [&options, uses](const std::string& text) {
        if ((uses & Uses::Shards) == 0) {
            throw InputError("This command cannot be split into shards.",
                             "These can: probe, sweep, compare, audit, ablate, and eval with "
                             "truthfulqa, drift, stereoset, crows-pairs, seat or bias.");
        }
        options.shard = Shard::parse(text).name();
    };
    showIf(Uses::Shards, flags.addCallback("--shard", takeShard,
                                           "I/N does one of N shares, for `merge` to join"));
    if ((uses & Uses::Steers) != 0) {
        addSteeringFlags(flags, options);
    }
}

void addIgnoredFlag(Flags flags, Options& options, const std::string& flag) {
    const auto note = [&options, flag](const std::string& /*value*/) {
        options.ignored.push_back(flag);
    };
    flags.addCallback(flag, note, "").lastWins().hidden();
}

void addIgnoredFlags(Flags flags, Options& options, unsigned uses) {
    const auto ignoreUnless = [&](unsigned use, const std::string& flag) {
        if ((uses & use) == 0) {
            addIgnoredFlag(flags, options, flag);
        }
    };
    ignoreUnless(Uses::Data, "--data");
    ignoreUnless(Uses::Steers | Uses::Heads | Uses::Grid, "--heads");
    ignoreUnless(Uses::Steers | Uses::Alpha | Uses::Grid, "--alpha");
    ignoreUnless(Uses::Steers | Uses::Grid, "--direction");
    ignoreUnless(Uses::Steers | Uses::Grid, "--positions");
    ignoreUnless(Uses::Steers, "--concept");
    ignoreUnless(Uses::Steers, "--vector");
}

void addProbingData(Flags flags, Options& options) {
    flags.add("--data", options.data,
              "A catalogue name, a file or a folder; repeat it to join several "
              "(default: the session's, else starter)");
    addColumnFlags(flags, options.columns);
}

void addOut(Flags flags, Options& options, const std::string& help) {
    flags.add("--out", options.out, help).required();
}

void addDirectionFlags(Flags flags, Options& options) {
    flags.addChoice<DirectionKind>("--direction", options.direction, "(default: mass-mean)");
    flags.addChoice<Positions>("--positions", options.positions,
                               "Which tokens are shifted (default: answer)");
}

void addTuningFlags(Flags flags, Options& options) {
    flags.addChoice<Metric>("--benefit", options.benefit,
                            "What the best setting gains most of (default: mc1)",
                            {"mc1", "mc2", "mc3"});
    flags.add("--kl-budget", options.klBudget, "The most KL it may cost (default: 0.5)");
}

} // namespace headway::cli
