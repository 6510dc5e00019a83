#include "sessions/probe_activations.h"

#include "core/base/format.h"
#include "core/model/capture.h"
#include "core/model/encoder_model.h"
#include "core/model/encoder_readings.h"
#include "core/model/language_model.h"
#include "sessions/failure.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"
#include "sessions/split_job.h"
#include "sessions/store/activations.h"

#include <algorithm>

namespace headway {
namespace {

constexpr std::int64_t rowsPerStep = 500;

std::vector<std::string> textsOf(const ProbeRun& run) {
    std::vector<std::string> texts;
    texts.reserve(run.data.examples.size());
    for (const Example& example : run.data.examples) {
        texts.push_back(plainText(example, run.request.form));
    }
    return texts;
}

Shape shapeOf(const ProbeRun& run, std::int64_t rows) {
    return {run.result.grid.count(), rows, run.result.grid.width};
}

/// From the session, or else from the model.
Activations cachedActivations(Workbench& workbench, const PendingActivations& capture,
                              const Progress& progress) {
    if (hasActivations(workbench.database(), capture.key)) {
        Activations stored = Activations::withShape(capture.shape);
        if (loadActivations(workbench.database(), capture.key, stored)) {
            return stored;
        }
    }
    Activations activations = capture.read({});
    // In memory they would only be a second copy.
    if (!workbench.session().path().empty()) {
        storeIfPossible(workbench, "The activations", progress,
                        [&] { storeActivations(workbench.database(), capture.key, activations); });
    }
    return activations;
}

ModelChoice inProbedPrecision(ModelChoice choice, const ProbeRun& run) {
    choice.compute.precision = run.request.model.compute.precision;
    return choice;
}

std::string keyOf(const ProbeRun& run, const std::vector<std::string>& texts) {
    return activationsKey(run.modelFingerprint, run.request.model.compute.precision, texts);
}

std::optional<std::string> examplesKey(const ProbeRun& run) {
    const bool plain = run.ofEncoder || (run.request.form != PromptTemplate::Chat &&
                                         poolingOf(run) == Pooling::Last);
    return plain ? std::optional(keyOf(run, textsOf(run))) : std::nullopt;
}

std::optional<std::string> questionsKey(const ProbeRun& run,
                                        const std::vector<NextQuestion>& sample) {
    if (run.request.form == PromptTemplate::Chat) {
        return std::nullopt;
    }
    std::vector<std::string> texts(sample.size());
    std::ranges::transform(sample, texts.begin(),
                           [&](const NextQuestion& next) { return next.text(run.request.form); });
    return keyOf(run, texts);
}

/// Texts for a decoder to read.
struct Bank {
    std::string stage;
    std::int64_t count = 0;
    std::function<PooledText(const ExampleFramer&, std::size_t)> frame;
    /// Given where the texts alone settle what is read, so that a stored bank needs no model.
    std::optional<std::string> key{};
};

PendingActivations captureOf(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                             const Bank& bank, const Progress& progress) {
    const auto load = [&] {
        return probedModel(workbench, run, inProbedPrecision(choice, run), progress);
    };
    const auto frame = [&run, &progress, bank](const LanguageModel& model, const Shard& shard) {
        const ExampleFramer framer(model, run.request.form, run.request.chat);
        const std::int64_t count = shard.rowCount(bank.count);
        std::vector<PooledText> texts;
        for (std::int64_t row = 0; row < count; ++row) {
            if (row % rowsPerStep == rowsPerStep - 1) {
                progress.step({"Tokenizing the texts", row, count});
            }
            texts.push_back(bank.frame(framer, shard.firstRow(bank.count) + row));
        }
        return texts;
    };
    std::vector<PooledText> all = bank.key ? std::vector<PooledText>() : frame(*load(), {});
    const std::string key =
        bank.key
            ? *bank.key
            : pooledActivationsKey(run.modelFingerprint, run.request.model.compute.precision, all);
    const auto read = [&run, &progress, load, frame, stage = bank.stage,
                       all = std::move(all)](const Shard& shard) {
        const auto model = load();
        const auto texts = all.empty() || shard.count > 1 ? frame(*model, shard) : all;
        // Only now, with the model loaded, is it known how much memory is left.
        Activations activations = Activations::withShape(shapeOf(run, std::ssize(texts)));
        capturePooled(model->decoder, texts, activations, stage, progress, run.request.site);
        return activations;
    };
    return {activationsKeyAt(run.request.site, key), shapeOf(run, bank.count), read};
}

} // namespace

PendingActivations pendingExamples(Workbench& workbench, const ProbeRun& run,
                                   const ModelChoice& choice, const Progress& progress) {
    static constexpr const char* stage = "Reading activations";
    const auto count = std::ssize(run.data.examples);
    if (run.ofEncoder) {
        const auto read = [&, count](const Shard& shard) {
            const auto model =
                probedEncoder(workbench, run, inProbedPrecision(choice, run), progress);
            std::vector<TokenIds> ids(shard.rowCount(count));
            for (std::int64_t row = 0; row < std::ssize(ids); ++row) {
                ids[row] = encodeRow(*model, run, shard.firstRow(count) + row);
            }
            Activations means = Activations::withShape(shapeOf(run, std::ssize(ids)));
            meanHeads(model->encoder, ids, means, stage, progress, run.request.site);
            return means;
        };
        return {activationsKeyAt(run.request.site, keyOf(run, textsOf(run))), shapeOf(run, count),
                read};
    }
    const auto frame = [&](const ExampleFramer& framer, std::size_t row) {
        return frameRow(framer, run, row);
    };
    return captureOf(workbench, run, choice, {stage, count, frame, examplesKey(run)}, progress);
}

Array probingActivations(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         const Progress& progress) {
    return probedActivations(workbench, run, choice, progress).whole();
}

Activations probedActivations(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              const Progress& progress) {
    return cachedActivations(workbench, pendingExamples(workbench, run, choice, progress),
                             progress);
}

Activations nextQuestionActivations(Workbench& workbench, const ProbeRun& run,
                                    const ModelChoice& choice, const Progress& progress) {
    const auto sample = sampleNextQuestions(run.data, run.split, run.request.seed);
    const auto frame = [&](const ExampleFramer& framer, std::size_t row) {
        return framer.atNextAnswer(sample[row]);
    };
    const Bank bank{"Measuring σ for steering", std::ssize(sample), frame,
                    questionsKey(run, sample)};
    return cachedActivations(workbench, captureOf(workbench, run, choice, bank, progress),
                             progress);
}

std::vector<ActivationTrace> activationTraces(const ProbeRun& run) {
    std::vector<ActivationTrace> traces;
    const auto add = [&](std::int64_t rows, const std::optional<std::string>& key) {
        traces.push_back({std::int64_t{sizeof(float)} * elementCount(shapeOf(run, rows)),
                          key ? std::optional(activationsKeyAt(run.request.site, *key)) : key});
    };
    add(std::ssize(run.data.examples), examplesKey(run));
    if (run.data.hasQuestions()) {
        const auto sample = sampleNextQuestions(run.data, run.split, run.request.seed);
        add(std::ssize(sample), questionsKey(run, sample));
    }
    return traces;
}

void storeIfPossible(const Workbench& workbench, const std::string& what, const Progress& progress,
                     const std::function<void()>& store) {
    try {
        if (!workbench.session().readOnly()) {
            store();
        }
    } catch (const std::exception&) {
        progress.warn(concat(what, " were not kept for later. ", currentFailure().cause));
    }
}

} // namespace headway
