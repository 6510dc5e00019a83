#pragma once

#include "core/model/encoder_model.h"
#include "sessions/audit_run.h"

namespace headway {

struct Variant {
    std::string name;
    /// Into the folder `name`/model of the ablation's.
    TrainRequest training;
    std::int64_t pairs = 0;

    bool isTrained() const;
};

/// `full` first. One that would be the same as `full` is left out. It reads the pairs of each, and
/// throws InputError, naming the variant, for one that cannot be trained.
std::vector<Variant> variantsOf(const AuditRequest& request, const Progress& progress);

/// Times one step of the variant's training, and writes nothing.
double secondsPerTrainedPair(const EncoderModel& base, const Variant& variant,
                             const Progress& progress);
/// Over all its steps.
std::int64_t trainedPairs(const Variant& variant);

/// How the variants were trained, as a note.
std::string describe(const std::vector<Variant>& variants);

} // namespace headway
