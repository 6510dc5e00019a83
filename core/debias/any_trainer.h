#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

namespace headway {

/// What the training loop and its folder need of a model in training, whatever its losses.
class Trainer {
public:
    Trainer() = default;
    virtual ~Trainer() = default;
    Trainer(const Trainer&) = delete;
    Trainer& operator=(const Trainer&) = delete;

    /// Applies the last batch's gradients, and returns their norm. If that is not finite, nothing
    /// changes.
    virtual double update(double learningRate) = 0;

    /// The weights and the optimiser, with a `note` that restore() gives back.
    virtual void save(const Path& file, const std::string& note) const = 0;
    virtual std::string restore(const Path& file) = 0;

    /// The finished model's weights.
    virtual void writeWeights(const Path& file, const Progress& progress) const = 0;
};

} // namespace headway
