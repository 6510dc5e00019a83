#pragma once

#include "core/base/json.h"
#include "core/debias/trainer.h"
#include "core/hub/file_lock.h"

namespace headway {

/// What a trained model keeps of its base.
struct BaseFiles {
    std::string name; ///< A hub name, or a folder's last part.
    /// By file name: the configuration, and the tokenizer's and sentence-transformers' files.
    std::map<std::string, std::string> contents;
};

/// Before the first step, so that the end of a long training needs no network.
BaseFiles fetchBaseFiles(const EncoderModel& base, const Progress& progress);

/// Where one training keeps its checkpoint and leaves its model. `training.json` there says which
/// training it is, so that no other one resumes from it or overwrites it.
class TrainingFolder {
public:
    /// Claims the folder for the training that `identity` describes. Throws InputError if it holds
    /// another model, or another training's checkpoint, or if a training is writing to it.
    TrainingFolder(const Path& folder, Json identity);

    /// The steps of the finished model, if the folder holds it.
    std::optional<std::vector<StepLosses>> finishedSteps() const;
    /// Throws Error unless the disk can take checkpoints of a model of this size.
    void requireSpace(std::int64_t weightBytes) const;

    /// Restores the checkpoint, if there is one, and returns its steps.
    std::vector<StepLosses> resume(Trainer& trainer) const;
    void checkpoint(const Trainer& trainer, const std::vector<StepLosses>& steps) const;
    /// Writes the model, and only then removes the checkpoint.
    void finish(const Trainer& trainer, const BaseFiles& base, const std::vector<StepLosses>& steps,
                const Progress& progress) const;

    /// For a model that is made in no steps. Its record keeps `findings` instead.
    using WriteWeights = std::function<void(const Path& file)>;
    void finishUntrained(const BaseFiles& base, const WriteWeights& writeWeights,
                         const Json& findings) const;
    Json findings() const;

private:
    void requireOurs() const;
    /// The record comes last, and so marks the model as whole.
    void writeModel(const BaseFiles& base, const WriteWeights& writeWeights, Json record) const;

    Path m_folder;
    Json m_identity;
    std::optional<FileLock> m_lock;
};

} // namespace headway
