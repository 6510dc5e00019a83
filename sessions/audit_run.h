#pragma once

#include "core/downstream/audit.h"
#include "sessions/downstream_run.h"
#include "sessions/training_run.h"

namespace headway {

/// The first three are Benchmark's, and from Bios on they are tasks.
enum class AuditBenchmark {
    StereoSet,
    CrowsPairs,
    Seat,
    WinoCloze,
    BiasNli,
    WinoBias,
    Bios,
    Snli,
    Cola,
    Sst2,
    Mrpc,
    Qqp,
    Stsb,
    Mnli,
    Qnli,
    Rte
};
constexpr auto enumNames(AuditBenchmark /*tag*/) {
    return std::array{"stereoset", "crows-pairs", "seat", "winobias-cloze",
                      "bias-nli",  "winobias",    "bios", "snli",
                      "cola",      "sst2",        "mrpc", "qqp",
                      "stsb",      "mnli",        "qnli", "rte"};
}

enum class Study { Losses, Data, Batch };
constexpr auto enumNames(Study /*tag*/) {
    return std::array{"losses", "data", "batch"};
}

/// Variants of one MABEL training, each of which changes one thing.
struct Ablation {
    /// Of the variant `full`. Its model and seed are the audit's, and `out` holds all the variants.
    TrainRequest training{};
    std::vector<Study> studies{Study::Losses, Study::Data, Study::Batch};
    std::vector<int> batches{16, 64, 128};

    bool operator==(const Ablation&) const = default;
};

struct AuditRequest {
    /// The reference, or an ablation's base. Its compute serves all the models.
    ModelChoice model{defaultEncoder};
    std::vector<ModelChoice> versus{};
    /// With one, its variants and the base are audited, and `full` is the reference.
    std::optional<Ablation> ablation{};

    /// If empty, all whose data is at hand; for an ablation, StereoSet, CrowS-Pairs and SEAT.
    std::vector<AuditBenchmark> benchmarks{};
    /// Each is NAME=PATH for one benchmark or task, or a folder that holds the data of several.
    std::vector<std::string> data{};
    TuningRecipe recipe{};
    /// Budgets such as "2000,snli=10000", where 0 is all: the rows to train on, in place of the
    /// recipe's, and the rows or items to score.
    std::string rows{};
    std::string limit{};
    /// These four are DownstreamRequest's.
    std::int64_t pairs = defaultBiasNliPairs;
    std::uint64_t seed = 0;
    int seeds = 1;
    std::string keep{};

    bool operator==(const AuditRequest&) const = default;
};

/// An audit, as far as it has got. One that resumes another is a run of its own.
struct AuditRun {
    RunId id = 0;
    /// With the models' commits, absolute paths and the thread count filled in.
    AuditRequest request;
    RunStatus status = RunStatus::Running;
    std::string summary{}; ///< The result or the error, in one line.
    /// Its trainings, and its scorings of one model on one benchmark. Each is a run too.
    int parts = 0;
    int partsDone = 0;
    RunId lastRun = 0; ///< The newest of those.
    Audit audit{};
    /// Before it started. It is not stored.
    double estimatedSeconds = 0;
};
using AuditRunPtr = std::shared_ptr<const AuditRun>;

/// What the window's Audit page, or its Ablations page, keeps in the session.
struct AuditControls {
    AuditRequest request;
    /// The plot's metrics; empty for the defaults.
    std::string fairness{};
    std::string quality{};

    bool operator==(const AuditControls&) const = default;
};

} // namespace headway
