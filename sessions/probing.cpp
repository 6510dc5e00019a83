#include "sessions/probing.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/load.h"
#include "core/data/sources.h"
#include "core/model/capture.h"
#include "core/model/encoder_model.h"
#include "core/model/encoder_readings.h"
#include "core/model/language_model.h"
#include "core/model/site_grid.h"
#include "core/steer/ccs.h"
#include "sessions/failure.h"
#include "sessions/probe_reading.h"
#include "sessions/request_json.h"
#include "sessions/split_job.h"
#include "sessions/store/activations.h"
#include "sessions/store/caches.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"

#include <algorithm>
#include <numeric>

namespace headway {
namespace {

constexpr std::size_t fewSelectRows = 50;
constexpr std::int64_t rowsPerStep = 500;

std::vector<std::string> textsOf(const ProbeRun& run) {
    std::vector<std::string> texts;
    texts.reserve(run.data.examples.size());
    for (const Example& example : run.data.examples) {
        texts.push_back(plainText(example, run.request.form));
    }
    return texts;
}

/// Something that the session need not hold is worth a warning at most.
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

/// Activations that have yet to be read.
struct Capture {
    std::string key;
    Shape shape;
    /// Runs the model on the shard's rows.
    std::function<Activations(const Shard&)> read;
};

Shape shapeOf(const ProbeRun& run, std::int64_t rows) {
    return {run.result.grid.count(), rows, run.result.grid.width};
}

/// From the session, or else from the model.
Activations cachedActivations(Workbench& workbench, const Capture& capture,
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

/// Has `load` give the model, and checks that it is the one that the run probed.
template <typename Load>
auto sameAsProbed(const ProbeRun& run, const ModelChoice& choice, const Load& load) {
    if (choice.name == run.request.model.name && run.request.model.isMissingFolder()) {
        throw InputError(concat("The model that was probed is no longer at ", choice.name, "."),
                         "Give its new place with --model, or in the window's Model box.");
    }
    auto model = load();
    if (model->fingerprint != run.modelFingerprint) {
        throw InputError(concat("The files of ", choice.name, " are not those that run ", run.id,
                                " probed (", run.request.model.name, ")."),
                         "Probe this model first, or use the one that was probed.");
    }
    return model;
}

ModelChoice inProbedPrecision(ModelChoice choice, const ProbeRun& run) {
    choice.compute.precision = run.request.model.compute.precision;
    return choice;
}

std::string keyOf(const ProbeRun& run, const std::vector<std::string>& texts) {
    return activationsKey(run.modelFingerprint, run.request.model.compute.precision, texts);
}

/// Texts for a decoder to read.
struct Bank {
    std::string stage;
    std::int64_t count = 0;
    std::function<PooledText(const ExampleFramer&, std::size_t)> frame;
    /// Given where the texts alone settle what is read, so that a stored bank needs no model.
    std::optional<std::string> key{};
};

Capture captureOf(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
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

/// Of the run's examples.
Capture captureOf(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                  const Progress& progress) {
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
    Bank bank{stage, count, [&](const ExampleFramer& framer, std::size_t row) {
                  return frameRow(framer, run, row);
              }};
    if (run.request.form != PromptTemplate::Chat && poolingOf(run) == Pooling::Last) {
        bank.key = keyOf(run, textsOf(run));
    }
    return captureOf(workbench, run, choice, bank, progress);
}

void requireEncoderReading(const ProbeRequest& request) {
    if (request.pooling == Pooling::Last) {
        throw InputError(concat(request.model.name,
                                " is an encoder, whose heads are read as means over the text."),
                         "Choose mean pooling, or a decoder.");
    }
    if (request.form == PromptTemplate::Chat) {
        throw InputError(concat(request.model.name, " is an encoder, which holds no chat."),
                         "Use the template qa or none, or choose a decoder.");
    }
}

/// Loads the model, and fills in what the run knows of it.
void loadForProbing(Workbench& workbench, ProbeRun& run, const Progress& progress) {
    const ModelChoice asked = run.request.model;
    const auto describe = [&](const auto& model, const ModelSpec& spec) {
        run.request.model = model.choice;
        run.modelFingerprint = model.fingerprint;
        run.result.grid = gridAt(run.request.site, spec);
    };
    workbench.forgetFolderModel();
    run.ofEncoder = isEncoder(asked, progress);
    if (run.ofEncoder) {
        requireEncoderReading(run.request);
        const auto model = workbench.encoder(asked, progress);
        describe(*model, model->spec());
    } else {
        const auto model = workbench.model(asked, progress);
        describe(*model, model->decoder.spec());
        run.hasChatTemplate = model->chatTemplate.has_value();
    }
    run.request.model.compute.threads = useThreads(asked.compute.threads);
}

std::string summarise(const ProbeRun& run) {
    const HeadId best = run.result.best();
    const std::string reading = describeReading(run);
    return concat(run.conceptName(), reading.empty() ? "" : " (" + reading + ")", ": best ",
                  nounOf(run.result.site), " ", run.result.label(best), ", ",
                  percent(run.result.at(best).select.accuracy), " select, ",
                  percent(run.result.at(best).test.accuracy), " test");
}

/// Reads the data and the model, and fills in the record.
ProbeRun prepare(Workbench& workbench, const ProbeRequest& request, RunRecord& record,
                 const Progress& progress) {
    // The data first: its faults show without a download.
    ProbeRun run{.request = request, .data = loadData(request.data, request.columns, progress)};
    for (const std::string& note : run.data.notes) {
        progress.warn(note);
    }
    run.split = splitByGroup(run.data, request.seed);
    if (const auto rows = rowsIn(run.split, {Split::Select}).size(); rows < fewSelectRows) {
        progress.warn(concat(request.site == Site::Heads ? "Heads" : "Layers",
                             " are ranked on only ", rows,
                             " rows, so the ranking is mostly chance. More data would help."));
    }

    loadForProbing(workbench, run, progress);
    run.request.data = lastingSources(request.data);
    record.request = toJsonText(run.request);
    record.model = run.request.model.name;
    record.modelFingerprint = run.modelFingerprint;
    record.dataFingerprint = run.data.fingerprint();
    return run;
}

ProbeRunPtr probeAndRecord(Workbench& workbench, const ProbeRequest& request, RunRecorder& recorder,
                           const Progress& progress) {
    ProbeRun run = prepare(workbench, request, recorder.record(), progress);
    recorder.announce();
    const Activations activations = probedActivations(workbench, run, run.request.model, progress);
    Activations projections = Activations::withShape(projectionsShape(run.result.grid, run.split));
    run.result = fitProbes(activations, run.result.grid, run.data, run.split, request.seed,
                           projections, progress);
    run.result.site = request.site;
    run.id =
        recorder.finish(RunStatus::Finished, summarise(run), [&](Database& database, RunId id) {
            storeProbeRun(database, id, run, projections);
        });
    return std::make_shared<ProbeRun>(std::move(run));
}

} // namespace

ProbeRunPtr probe(Workbench& workbench, const ProbeRequest& request, const Progress& progress) {
    RunRecorder recorder(workbench.session(), RunKind::Probe);
    recorder.record().request = toJsonText(request);
    recorder.record().model = request.model.name;
    recorder.record().seed = request.seed;
    // A session that cannot be written fails here, before the long work.
    recorder.announce();
    try {
        return probeAndRecord(workbench, request, recorder, progress);
    } catch (...) {
        recorder.fail();
        throw;
    }
}

SplitJob splitJob(Workbench& workbench, const ProbeRequest& request, const Progress& progress) {
    RunRecord record{.kind = RunKind::Probe, .seed = request.seed};
    const auto run = std::make_shared<ProbeRun>(prepare(workbench, request, record, progress));
    const Capture capture = captureOf(workbench, *run, run->request.model, progress);
    // It keeps `run`, to which the capture refers.
    const auto work = [&workbench, run, capture](const Shard& shard) {
        const std::string key = partKey(capture.key, shard);
        if (shard.rowCount(std::ssize(run->data.examples)) > 0 &&
            !hasActivations(workbench.database(), key)) {
            storeActivations(workbench.database(), key, capture.read(shard));
        }
    };
    return {record, capture.key, work, capture.key, capture.shape};
}

std::shared_ptr<const LanguageModel> probedModel(Workbench& workbench, const ProbeRun& run,
                                                 const ModelChoice& choice,
                                                 const Progress& progress) {
    requireSteerable(run);
    return sameAsProbed(run, choice, [&] { return workbench.model(choice, progress); });
}

EncoderModelPtr probedEncoder(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              const Progress& progress) {
    return sameAsProbed(run, choice, [&] { return workbench.encoder(choice, progress); });
}

void requireSteerable(const ProbeRun& run) {
    if (run.ofEncoder) {
        throw InputError(concat("Run ", run.id, " probed ", run.request.model.name,
                                ", an encoder, which cannot write text or be steered."),
                         "Probe a decoder, such as openai-community/gpt2.");
    }
}

std::vector<HeadId> steeredHeads(const Steering& steering, const ProbeRun& run) {
    return run.ofEncoder ? std::vector<HeadId>() : steeredHeads(steering, run.result);
}

Array probingActivations(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         const Progress& progress) {
    return probedActivations(workbench, run, choice, progress).whole();
}

Activations probedActivations(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              const Progress& progress) {
    return cachedActivations(workbench, captureOf(workbench, run, choice, progress), progress);
}

Directions steeringDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              DirectionKind kind, std::uint64_t seed, const Progress& progress) {
    requireSteerable(run);
    seed = kind == DirectionKind::Random ? seed : 0;
    Workbench::KeptDirections& kept = workbench.keptDirections();
    if (kept.run == run.id && kept.kind == kind && kept.seed == seed) {
        return kept.directions;
    }
    if (auto stored = loadDirections(workbench.database(), run, kind, seed)) {
        kept = {run.id, kind, seed, std::move(*stored)};
        return kept.directions;
    }
    Directions directions =
        fitDirections(workbench, run, choice, kind, seed, std::nullopt, progress);
    storeIfPossible(workbench, "The steering directions", progress,
                    [&] { storeDirections(workbench.database(), run, kind, seed, directions); });
    kept = {run.id, kind, seed, directions};
    return directions;
}

ProbeRun refitted(const ProbeRun& run, const Activations& activations, std::vector<Split> split,
                  const Progress& progress) {
    ProbeRun other = run;
    other.id = 0;
    other.split = std::move(split);
    other.result = fitProbesAlone(activations, run.result.grid, run.data, other.split, progress);
    other.result.site = run.result.site;
    return other;
}

Directions fitDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         DirectionKind kind, std::uint64_t seed, const Array* activations,
                         const Progress& progress) {
    return fitDirections(
        workbench, run, choice, kind, seed,
        activations != nullptr ? std::optional<Activations>(*activations) : std::nullopt, progress);
}

Directions fitDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         DirectionKind kind, std::uint64_t seed,
                         std::optional<Activations> activations, const Progress& progress) {
    const auto probing = [&]() -> const Activations& {
        if (!activations) {
            activations = probedActivations(workbench, run, choice, progress);
        }
        return *activations;
    };
    const Rows development = rowsIn(run.split, {Split::Train, Split::Select});
    Directions directions{
        .theta = kind == DirectionKind::Ccs
                     ? ccsDirections(probing(), run.data, development, run.request.seed, progress)
                     : unitDirections(kind, run.result, seed)};
    if (!run.data.hasQuestions()) {
        directions.sigma = spreadAlong(directions.theta, probing(), development);
        return directions;
    }
    const auto sample = sampleNextQuestions(run.data, run.split, run.request.seed);
    Bank bank{"Measuring σ for steering", std::ssize(sample),
              [&](const ExampleFramer& framer, std::size_t row) {
                  return framer.atNextAnswer(sample[row]);
              }};
    if (run.request.form != PromptTemplate::Chat) {
        std::vector<std::string> texts(sample.size());
        std::ranges::transform(sample, texts.begin(), [&](const NextQuestion& next) {
            return next.text(run.request.form);
        });
        bank.key = keyOf(run, texts);
    }
    Rows all(sample.size());
    std::iota(all.begin(), all.end(), 0);
    const Capture capture = captureOf(workbench, run, choice, bank, progress);
    directions.sigma =
        spreadAlong(directions.theta, cachedActivations(workbench, capture, progress), all);
    directions.source = SigmaSource::NextQuestion;
    return directions;
}

} // namespace headway
