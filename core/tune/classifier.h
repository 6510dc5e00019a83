#pragma once

#include "core/data/task_data.h"
#include "core/model/encoder_model.h"

namespace headway {

/// An encoder with a trained head: a sequence classifier or regressor as transformers saves it, or
/// Headway's pronoun scorer. Immutable, and cheap to copy.
class Classifier {
public:
    /// Downloads what is missing. Throws InputError if the model has no trained head.
    static Classifier load(const ModelChoice& choice, const Progress& progress);

    /// With the commit or the absolute folder filled in.
    const ModelChoice& choice() const;
    /// Of the encoder and the head.
    const std::string& fingerprint() const;
    /// In the order of its outputs; empty for regression.
    const std::vector<std::string>& labels() const;

    /// The same, for a task of this shape and with its outputs in the order of `wanted`. They are
    /// matched by name, whatever the case; `own`, if not empty, names the outputs in place of
    /// config.json. Two unnamed outputs (LABEL_0, LABEL_1) keep their order, with a warning. Throws
    /// InputError, naming both lists, for anything else that does not fit.
    Classifier forTask(TaskShape shape, const std::vector<std::string>& wanted,
                       const std::vector<std::string>& own, const Progress& progress) const;

    struct Predictions {
        /// [N, classes] probabilities, or [N, 1] values.
        Array outputs;
        std::int64_t cutRows = 0; ///< That lost tokens to the limit.
    };
    /// No result depends on the order of the rows. Memory grows only with them, so score a long
    /// stream a few thousand rows at a time.
    Predictions predict(std::span<const TaskRow> rows, TaskShape shape, int maxTokens,
                        const std::string& stage, const Progress& progress) const;

private:
    struct Parts;
    std::shared_ptr<const Parts> m_parts;
    std::vector<std::string> m_labels;
    /// The head's output for each of them.
    std::vector<std::int64_t> m_columns;
};

} // namespace headway
