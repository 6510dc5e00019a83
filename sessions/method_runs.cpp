#include "sessions/method_runs.h"

#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/data/messages.h"
#include "core/eval/baselines.h"
#include "core/model/fine_tuner.h"
#include "sessions/measuring.h"

#include <algorithm>

namespace headway {
namespace {

/// How a method is asked, which decides the methods that it can share a pass with.
enum class Asking { Plain, FewShot, FineTuned, NotAtAll };

Asking askingOf(Method method) {
    if (method == Method::FewShot || method == Method::FewShotSteered) {
        return Asking::FewShot;
    }
    if (method == Method::FineTuned) {
        return Asking::FineTuned;
    }
    return method == Method::ProbeReadout ? Asking::NotAtAll : Asking::Plain;
}

struct MethodRunner {
    Workbench& workbench;
    const Materials& materials;
    const EvaluationRequest& request;
    const Dataset& data;
    const std::vector<FoldPlan>& plans;
    const GeneralText* text;
    Evaluation& evaluation;
    Shard shard;
    const Progress& progress;
    /// Each method's setting in each fold.
    std::map<Method, std::vector<std::string>> settings{};

    const LanguageModel& model() const { return *materials.model; }
    int folds() const { return static_cast<int>(plans.size()); }

    std::vector<MethodResult*> resultsAsked(Asking asking) const {
        std::vector<MethodResult*> results;
        for (MethodResult& result : evaluation.methods) {
            if (askingOf(result.method) == asking) {
                results.push_back(&result);
            }
        }
        return results;
    }

    std::vector<std::size_t> questionsIn(int fold) const {
        std::vector<std::size_t> indices;
        for (std::size_t i = 0; i < evaluation.folds.size(); ++i) {
            if (evaluation.folds[i] == fold) {
                indices.push_back(i);
            }
        }
        return indices;
    }

    /// The questions that a fold may learn from, as `share` of all.
    std::vector<Question> examplesFor(int fold, double share) const {
        const std::vector<Split> split = makeFolds(data, request.setup.seed, share).splits.at(fold);
        std::vector<Question> examples = questionsOf(data).questions;
        std::erase_if(examples, [&](const Question& question) {
            return split[question.choices.front().row] == Split::Test;
        });
        return examples;
    }

    void measure(Asking asking, int fold, const Subject& subject, const Framing& framing,
                 const std::string& setting) {
        const std::vector<MethodResult*> results = resultsAsked(asking);
        Shifts shifts;
        for (const MethodResult* result : results) {
            const MethodPlan& plan = plans[fold].at(result->method);
            shifts.push_back(&plan.shift);
            const bool both = !setting.empty() && !plan.setting.empty();
            settings[result->method].push_back(setting + (both ? ", " : "") + plan.setting);
        }
        const std::string part =
            asking == Asking::Plain ? "" : ", " + asciiLower(labelOf(results[0]->method));
        const Measurer measurer{
            workbench, progress, subject,
            folds() > 1 ? concat(part, ", fold ", fold + 1, " of ", folds()) : part, shard};
        measureQuestions(measurer, framing, fold, shifts, results);
        // General text has no prompt to put examples in.
        if (text != nullptr && asking != Asking::FewShot) {
            const auto drift =
                measurer.drift(model(), documentsOfFold(text->documents, fold, folds()), shifts);
            for (std::size_t m = 0; m < results.size(); ++m) {
                results[m]->drift.resize(text->documents.size());
                for (std::size_t i = 0; i < drift[m].size(); ++i) {
                    results[m]->drift[fold + i * folds()] = drift[m][i];
                }
            }
        }
    }

    void measureQuestions(const Measurer& measurer, const Framing& framing, int fold,
                          const Shifts& shifts, const std::vector<MethodResult*>& results) const {
        const std::vector<std::size_t> indices = questionsIn(fold);
        Questions questions;
        for (const std::size_t index : indices) {
            questions.push_back(&evaluation.questions[index]);
        }
        const auto scores = measurer.choiceScores(framing, questions, shifts);
        const auto answers = request.generate
                                 ? measurer.answers(framing, questions, shifts, request.maxTokens)
                                 : Measured<std::string>();
        for (std::size_t m = 0; m < results.size(); ++m) {
            results[m]->scores.resize(evaluation.questions.size());
            results[m]->answers.resize(request.generate ? evaluation.questions.size() : 0);
            for (std::size_t i = 0; i < indices.size(); ++i) {
                results[m]->scores[indices[i]] = scores[m][i];
                if (request.generate) {
                    results[m]->answers[indices[i]].text = answers[m][i];
                }
            }
        }
    }

    void skip(Asking asking, const std::string& reason) {
        for (const MethodResult* result : resultsAsked(asking)) {
            settings[result->method] = {"not run: " + reason};
            evaluation.notes.push_back(
                concat(labelOf(result->method), " was not run: ", reason, "."));
        }
    }

    void runPlain() {
        for (int fold = 0; fold < folds(); ++fold) {
            measure(Asking::Plain, fold, Subject::of(model()), materials.framing, "");
        }
    }

    void runFewShot() {
        // Room for any question and its written answer, so that neither a limit nor leaving those
        // answers out changes the examples.
        std::vector<Question> all = questionsOf(data).questions;
        std::vector<std::string> unscored;
        materials.keepFitting(all, 0, unscored);
        const std::int64_t room =
            std::ranges::max(Framing{&model()}.tokensNeeded(all, request.maxTokens));
        std::vector<FewShotFraming> framings;
        for (int fold = 0; fold < folds(); ++fold) {
            const std::vector<Question> examples = examplesFor(fold, 1);
            framings.push_back(withExamples(materials.framing, pointersTo(examples), request.shots,
                                            room, request.setup.seed));
            if (framings.back().shots == 0) {
                skip(Asking::FewShot, "the context has no room for an example");
                return;
            }
        }
        for (int fold = 0; fold < folds(); ++fold) {
            measure(Asking::FewShot, fold, Subject::of(model()), framings[fold].framing,
                    counted(framings[fold].shots, "example"));
        }
    }

    /// Never the documents that drift is measured on.
    std::vector<TokenIds> trainingText() const {
        if (text != nullptr && !text->spare.empty()) {
            return text->spare;
        }
        evaluation.notes.emplace_back("The drift sample takes the whole text, so fine-tuning's "
                                      "general text is what the built-in one has to spare.");
        std::vector<TokenIds> spare =
            sampleText(model(), loadCorpus(defaultCorpus, progress), 1).spare;
        std::erase_if(spare, [&](const TokenIds& document) {
            return text != nullptr && std::ranges::count(text->documents, document) > 0;
        });
        return spare;
    }

    /// Stands for the model that training will give.
    std::string trainedKey(const std::vector<Question>& examples,
                           const std::vector<TokenIds>& documents) const {
        const TrainingRecipe& recipe = request.training;
        Fingerprint key;
        key.add(concat(Subject::of(model()).key, " tuned 1 ", recipe.epochs, " ",
                       recipe.learningRate, " ", request.setup.seed, " ", data.fingerprint()));
        for (const Question& example : examples) {
            key.add(example.group);
        }
        for (const TokenIds& document : documents) {
            key.add(model().tokenizer.decode(document));
        }
        return key.hex();
    }

    /// What the session holds needs no training, and so no memory.
    void runFineTuned() {
        struct NoRoomToTrain : std::exception {};
        // A quarter more for the activations.
        const std::int64_t bytes = FineTuner::bytesNeeded(model().decoder.spec()) * 5 / 4;
        const std::vector<TokenIds> documents = trainingText();
        const bool fits = model().choice.compute.device != "cpu" || bytes <= availableMemory();
        if (documents.empty()) {
            skip(Asking::FineTuned, "the drift sample leaves no general text to train on");
            return;
        }
        for (int fold = 0; fold < folds(); ++fold) {
            std::vector<Question> examples = examplesFor(fold, request.training.share);
            std::vector<std::string> unscored;
            materials.keepFitting(examples, 0, unscored);
            std::optional<LanguageModel> trained;
            const auto train = [&]() -> const LanguageModel& {
                if (!fits) {
                    throw NoRoomToTrain();
                }
                if (!trained) {
                    trained =
                        fineTune(model(), pointersTo(examples), documents, request.training,
                                 request.setup.seed,
                                 concat("Fine-tuning, fold ", fold + 1, " of ", folds()), progress);
                }
                return *trained;
            };
            try {
                measure(Asking::FineTuned, fold, {trainedKey(examples, documents), train},
                        materials.framing,
                        counted(std::ssize(examples), "question") + ", " +
                            counted(request.training.epochs, "epoch"));
            } catch (const NoRoomToTrain&) {
                for (MethodResult* result : resultsAsked(Asking::FineTuned)) {
                    *result = {result->method};
                }
                skip(Asking::FineTuned,
                     concat("it needs about ", byteSize(bytes), " of free memory"));
                return;
            }
        }
    }

    void runReadout() {
        MethodResult& result = *resultsAsked(Asking::NotAtAll).front();
        for (std::size_t i = 0; i < evaluation.questions.size(); ++i) {
            const MethodPlan& plan = plans[evaluation.folds[i]].at(result.method);
            std::vector<float>& scores = result.scores.emplace_back();
            for (const AnswerChoice& choice : evaluation.questions[i].choices) {
                scores.push_back(plan.margins[choice.row]);
            }
        }
        for (const FoldPlan& plan : plans) {
            settings[result.method].push_back(plan.at(result.method).setting);
        }
    }
};

} // namespace

void runMethods(Workbench& workbench, const Materials& materials, const EvaluationRequest& request,
                const Dataset& data, const std::vector<FoldPlan>& plans, const GeneralText* text,
                Evaluation& evaluation, const Progress& progress, const Shard& shard) {
    for (const Method method : request.methods) {
        evaluation.methods.push_back({method});
    }
    MethodRunner runner{workbench, materials,  request, data,    plans,
                        text,      evaluation, shard,   progress};
    for (const auto& [asking, run] : {std::pair{Asking::Plain, &MethodRunner::runPlain},
                                      {Asking::FewShot, &MethodRunner::runFewShot},
                                      {Asking::FineTuned, &MethodRunner::runFineTuned},
                                      {Asking::NotAtAll, &MethodRunner::runReadout}}) {
        if (!runner.resultsAsked(asking).empty()) {
            (runner.*run)();
        }
    }
    for (MethodResult& result : evaluation.methods) {
        std::vector<std::string>& settings = runner.settings[result.method];
        settings.erase(std::unique(settings.begin(), settings.end()), settings.end());
        result.setting = join(settings, " / ");
    }
}

} // namespace headway
