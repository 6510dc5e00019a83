#include "core/tune/classifier.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/model_files.h"
#include "core/tune/label_matching.h"
#include "core/tune/task_head_torch.h"

#include <numeric>

namespace headway {
namespace {

/// A token classifier has tensors of the same names, and means something else by them.
void requireSequenceClassifier(const Json& config, const std::string& name) {
    const Json kinds = config.value("architectures", Json());
    const std::string kind = kinds.is_array() && !kinds.empty() && kinds[0].is_string()
                                 ? kinds[0].get<std::string>()
                                 : "";
    if (kind.ends_with("ForTokenClassification") || kind.ends_with("ForMultipleChoice")) {
        throw InputError(concat(name, " is a ", kind, ", not a classifier of whole texts."),
                         "Choose a model whose architecture ends in ForSequenceClassification.");
    }
    if (config.value("problem_type", Json()) == Json("multi_label_classification")) {
        throw InputError(concat(name, " gives each text several labels at once."),
                         "Choose a classifier that picks one class.");
    }
}

std::vector<std::string> labelsOf(const Json& config, const TaskHead& head) {
    if (head.scoresMentions()) {
        return {"A", "B", "neither"};
    }
    const Json named = config.value("id2label", Json());
    std::vector<std::string> labels(head.outputs() > 1 ? head.outputs() : 0);
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const Json name = named.is_object() ? named.value(std::to_string(i), Json()) : Json();
        labels[i] = name.is_string() ? name.get<std::string>()
                    : name.is_null() ? concat("LABEL_", i)
                                     : name.dump();
    }
    return labels;
}

} // namespace

struct Classifier::Parts {
    EncoderModelPtr model;
    TaskHead head;
    std::string fingerprint;
    std::vector<std::string> labels;
};

Classifier Classifier::load(const ModelChoice& choice, const Progress& progress) {
    const EncoderModelPtr model = loadEncoder(choice, progress);
    Checkpoint checkpoint = reopenCheckpoint(*model, progress);
    const Json config =
        readJsonFile(ModelFiles::open(model->choice.name, model->choice.revision, progress)
                         .fetch("config.json", progress));
    requireSequenceClassifier(config, choice.name);
    const auto head = TaskHead::read(model->spec(), checkpoint, model->encoder.weights().device);
    if (!head) {
        throw InputError(concat(choice.name, " has no trained classifier head."),
                         "Fine-tune it with 1 or more epochs, or name a ready classifier.");
    }
    Classifier classifier;
    classifier.m_labels = labelsOf(config, *head);
    classifier.m_columns.resize(head->outputs());
    std::iota(classifier.m_columns.begin(), classifier.m_columns.end(), 0);
    classifier.m_parts = std::make_shared<Parts>(Parts{
        model, *head, Fingerprint().add(model->fingerprint).add(checkpoint.fingerprint()).hex(),
        classifier.m_labels});
    return classifier;
}

const ModelChoice& Classifier::choice() const {
    return m_parts->model->choice;
}

const std::string& Classifier::fingerprint() const {
    return m_parts->fingerprint;
}

const std::vector<std::string>& Classifier::labels() const {
    return m_labels;
}

Classifier Classifier::forTask(TaskShape shape, const std::vector<std::string>& wanted,
                               const std::vector<std::string>& own,
                               const Progress& progress) const {
    const std::string& name = choice().name;
    const bool mentions = m_parts->head.scoresMentions();
    if (mentions != (shape == TaskShape::Mentions)) {
        throw InputError(
            concat(name, mentions ? " is a pronoun scorer, and this task needs a classifier."
                                  : " is a classifier, and this task needs a pronoun scorer."),
            "Fine-tune an encoder on this task, with 1 or more epochs.");
    }
    Classifier fitted = *this;
    if (!mentions) {
        fitted.m_columns = matchLabels(name, m_parts->labels, own, wanted, progress);
    }
    fitted.m_labels = wanted;
    return fitted;
}

Classifier::Predictions Classifier::predict(std::span<const TaskRow> rows, TaskShape shape,
                                            int maxTokens, const std::string& stage,
                                            const Progress& progress) const {
    if (rows.empty()) {
        return {Array::zeros({0, std::ssize(m_columns)})};
    }
    const EncoderModel& model = *m_parts->model;
    const std::vector<TaskExample> examples = encodeRows(model, rows, shape, maxTokens, progress);
    const at::Tensor logits = mapExamples(
        examples, model.spec(), model.encoder.weights(),
        [&](const at::Tensor& spans) { return m_parts->head.logits(spans, {}); }, stage, progress);
    if (!logits.isfinite().all().item<bool>()) {
        throw Error("The model produced values that are not finite.",
                    "Use float32, and check that the weights are not damaged.");
    }
    const at::Tensor outputs = logits.size(1) > 1 ? logits.softmax(1) : logits;
    return {toArray(outputs.index_select(1, indexTensor(m_columns, outputs.device()))),
            countCut(examples)};
}

} // namespace headway
