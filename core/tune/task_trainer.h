#pragma once

#include "core/debias/any_trainer.h"
#include "core/tune/examples.h"
#include "core/tune/row_choice.h"
#include "core/tune/tuning.h"

#include <map>

namespace headway {

/// A copy of an encoder under a new head, one batch at a time. The loss is the mean cross-entropy,
/// or for regression the mean squared error.
class TaskTrainer : public Trainer {
public:
    /// `base` must outlive it. Only the shape and the labels of `data` are read.
    TaskTrainer(const EncoderModel& base, const TaskData& data, const TuningRows& rows,
                const TuningPlan& plan, const Progress& progress);
    ~TaskTrainer() override;
    TaskTrainer(const TaskTrainer&) = delete;
    TaskTrainer& operator=(const TaskTrainer&) = delete;

    /// The places among the training rows of a step's batch, counted from 0. They depend on the
    /// seed and the step alone, as its dropout does.
    std::vector<std::int64_t> batchOf(std::int64_t step) const;
    /// Works out the batch's loss and its gradients. `pause` is called between layers.
    double differentiate(std::int64_t step, const std::function<void()>& pause);
    /// On the selecting rows: the accuracy, or Pearson's r.
    double selectScore(const Progress& progress) const;

    double update(double learningRate) override;
    void save(const Path& file, const std::string& note) const override;
    std::string restore(const Path& file) override;
    /// The encoder without its masked-LM head, and the new head.
    void writeWeights(const Path& file, const Progress& progress) const override;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace headway
