#include "sessions/bias_scoring.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/data/sources.h"
#include "core/model/encoder_model.h"
#include "core/model/language_model.h"
#include "core/steer/added_concepts.h"
#include "sessions/concepts.h"
#include "sessions/model_labels.h"
#include "sessions/probing.h"
#include "sessions/recording.h"
#include "sessions/remembered.h"
#include "sessions/split_job.h"
#include "sessions/store/bias.h"

#include <algorithm>

namespace headway {
namespace {

/// Change it with any correction to what is measured.
constexpr std::string_view recipe = "bias 2";
/// Enough for full passes, and few enough that a stopped run loses little.
constexpr std::size_t itemsPerBatch = 128;

using Items = std::vector<BiasItem>;

/// One model as it is scored.
struct Scorer {
    ScoredModel model;
    Fingerprint key; ///< Of the model, its precision and its shift.
    std::function<std::vector<ItemScore>(Benchmark, const Items&, const Progress&)> score;
    bool seatAlone = false;
};

Fingerprint keyOf(const std::string& fingerprint, const Compute& compute) {
    return Fingerprint()
        .add(recipe)
        .add(fingerprint)
        .add(nameOf(compute.precision))
        .add(compute.device);
}

Scorer scorerOf(const EncoderModelPtr& model, CrowsScoring scoring) {
    return {{.name = model->choice.name,
             .fingerprint = model->fingerprint,
             .weights = model->encoder.weightsFingerprint()},
            keyOf(model->fingerprint, model->choice.compute),
            [model, scoring](Benchmark benchmark, const Items& items, const Progress& progress) {
                return scoreItems(*model, benchmark, scoring, items, progress);
            },
            !model->encoder.hasMaskedHead()};
}

/// A shift of zero is no shift, so α = 0 gives exactly the baseline.
Scorer scorerOf(const std::shared_ptr<const LanguageModel>& model, const Array& shift) {
    const bool shifts = !std::ranges::all_of(shift.values, std::logical_not<>());
    Fingerprint key = keyOf(model->fingerprint, model->choice.compute);
    if (shifts) {
        key.add({reinterpret_cast<const char*>(shift.values.data()),
                 shift.values.size() * sizeof(float)});
    }
    return {{.name = model->choice.name,
             .fingerprint = model->fingerprint,
             .weights = model->decoder.weightsFingerprint(),
             .causal = true},
            key,
            [=](Benchmark benchmark, const Items& items, const Progress& progress) {
                return scoreItems(*model, shifts ? &shift : nullptr, benchmark, items, progress);
            }};
}

/// What is scored and kept as one: an item, or a whole SEAT test.
std::vector<Items> unitsOf(const BiasData& data, const Shard& shard) {
    std::vector<Items> units;
    for (const BiasItem& item : data.items) {
        if (data.benchmark != Benchmark::Seat || units.empty() ||
            units.back().front().group != item.group) {
            units.emplace_back();
        }
        units.back().push_back(item);
    }
    std::vector<Items> owned;
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (shard.owns(i)) {
            owned.push_back(std::move(units[i]));
        }
    }
    return owned;
}

void measureUnits(const Scorer& scorer, Benchmark benchmark, const std::vector<Items>& units,
                  const Indices& missing, const Deliver& deliver, const Progress& progress) {
    const std::string stage = concat(stageOf(benchmark), " with ", scorer.model.label);
    // SEAT's tests share many sentences, which one batch reads once.
    const std::size_t size = benchmark == Benchmark::Seat ? missing.size() : itemsPerBatch;
    for (std::size_t begin = 0; begin < missing.size(); begin += size) {
        const std::size_t end = std::min(begin + size, missing.size());
        Items batch;
        for (std::size_t i = begin; i < end; ++i) {
            batch.insert(batch.end(), units[missing[i]].begin(), units[missing[i]].end());
        }
        const auto onStep = [&](const ProgressStep& step) {
            const std::int64_t done =
                std::ssize(batch) * step.done / std::max<std::int64_t>(step.total, 1);
            progress.step({stage, static_cast<std::int64_t>(begin) + done,
                           std::max(std::ssize(missing), std::ssize(batch))});
        };
        const std::vector<ItemScore> scores =
            scorer.score(benchmark, batch, {onStep, progress.onWarning});
        auto next = scores.begin();
        for (std::size_t i = begin; i < end; ++i) {
            Json value = Json::array();
            for (; value.size() < units[missing[i]].size(); ++next) {
                value.push_back(Json::array({next->values, next->remark}));
            }
            deliver(i, std::move(value));
        }
    }
}

std::vector<ItemScore> scoresOf(Workbench& workbench, const Scorer& scorer, const BiasData& data,
                                CrowsScoring scoring, const Shard& shard,
                                const Progress& progress) {
    const bool scoringMatters = data.benchmark == Benchmark::CrowsPairs && !scorer.model.causal;
    const std::vector<Items> units = unitsOf(data, shard);
    std::vector<std::string> keys;
    for (const Items& unit : units) {
        Fingerprint key = scorer.key;
        key.add(nameOf(data.benchmark)).add(scoringMatters ? nameOf(scoring) : "");
        for (const BiasItem& item : unit) {
            key.add(item.fingerprint());
        }
        keys.push_back(key.hex());
    }
    const auto measure = [&](const Indices& missing, const Deliver& deliver) {
        measureUnits(scorer, data.benchmark, units, missing, deliver, progress);
    };
    std::vector<ItemScore> scores;
    for (const Json& unit : remembered(workbench, keys, measure)) {
        for (const Json& item : unit) {
            scores.push_back({item.at(0).get<std::vector<double>>(), item.at(1)});
        }
    }
    return scores;
}

/// The reference first.
std::vector<ModelChoice*> choicesIn(BiasRequest& request) {
    std::vector<ModelChoice*> choices{&request.model};
    for (ModelChoice& other : request.versus) {
        choices.push_back(&other);
    }
    return choices;
}

/// Scores the models of one run in turn, and fills in its request as it learns what they are.
class BiasJob {
public:
    /// Meets every fault of the request that it can, before any long work.
    BiasJob(Workbench& workbench, BiasRun& run, const Progress& progress)
        : m_workbench(workbench), m_request(run.request), m_comparison(run.comparison),
          m_progress(progress) {
        m_comparison = {.scoring = m_request.scoring, .seed = m_request.seed};
        loadItems();
        m_workbench.forgetFolderModel();
        if (m_request.probeRun) {
            m_probes = m_workbench.probeRun(*m_request.probeRun);
            m_request.steering = m_request.steering.resolvedFor(m_probes->result.grid);
            chosenHeads(m_request.steering, m_probes->result);
            probedModel(m_workbench, *m_probes, m_request.model, m_progress);
        }
        if (addsConcepts()) {
            shift();
        }
        loadEncoders();
    }

    void describe(RunRecord& record) const {
        Fingerprint data;
        for (const BenchmarkScores& scored : m_comparison.benchmarks) {
            data.add(scored.data.fingerprint());
        }
        record.dataFingerprint = data.hex();
        noteRequest(record, m_request);
    }

    /// Stands for all the models, which it loads in turn.
    std::string identifyModels() {
        Fingerprint all;
        const std::vector<ModelChoice*> choices = choicesIn(m_request);
        for (std::size_t i = 0; i < choices.size(); ++i) {
            const auto note = [&](const auto& model) {
                settleChoice(*choices[i], model->choice);
                all.add(model->fingerprint);
            };
            m_encoders[i] ? note(m_encoders[i]) : note(m_workbench.model(*choices[i], m_progress));
        }
        return all.hex();
    }

    void scoreModels(const Shard& shard) {
        m_shard = shard;
        const std::vector<ModelChoice*> choices = choicesIn(m_request);
        for (std::size_t i = 0; i < choices.size(); ++i) {
            ModelChoice& choice = *choices[i];
            if (const EncoderModelPtr encoder = std::move(m_encoders[i])) {
                settleChoice(choice, encoder->choice);
                add(scorerOf(encoder, m_request.scoring));
                continue;
            }
            const auto decoder = m_workbench.model(choice, m_progress);
            settleChoice(choice, decoder->choice);
            add(scorerOf(decoder, {}));
            if (i == 0 && (m_probes || addsConcepts())) {
                addSteered(decoder);
            }
        }
    }

private:
    bool addsConcepts() const { return !activeConcepts(m_request.steering).empty(); }

    Array shift() const {
        return wholeShift(m_workbench, m_probes.get(), m_request.model, m_request.steering,
                          m_request.seed, m_progress);
    }

    void loadItems() {
        std::vector<Benchmark>& benchmarks = m_request.benchmarks;
        if (benchmarks.empty() || m_request.limit < 0) {
            throw InputError(
                "No benchmark was chosen, or a limit below 0.",
                "Choose StereoSet, CrowS-Pairs or SEAT, and a positive limit or none.");
        }
        std::sort(benchmarks.begin(), benchmarks.end());
        benchmarks.erase(std::unique(benchmarks.begin(), benchmarks.end()), benchmarks.end());
        for (const Benchmark benchmark : benchmarks) {
            std::vector<std::string>& sources = m_request.dataOf(benchmark);
            m_comparison.benchmarks.push_back({loadBiasData(benchmark, sources, m_request.biasType,
                                                            m_request.limit, m_progress)});
            for (std::string& source : sources) {
                source = lastingSource(source, parseName<CatalogueKind>(nameOf(benchmark)));
            }
        }
    }

    /// Decoders may be large, so they wait for their turn.
    void loadEncoders() {
        for (const ModelChoice* choice : choicesIn(m_request)) {
            m_encoders.push_back(isEncoder(*choice, m_progress)
                                     ? m_workbench.encoder(*choice, m_progress)
                                     : nullptr);
        }
        const auto lacksHead = [](const EncoderModelPtr& model) {
            return model && !model->encoder.hasMaskedHead();
        };
        const Benchmark first = m_request.benchmarks.front();
        const bool mayLackHead =
            first == Benchmark::Seat || (m_request.benchmarks.back() == Benchmark::Seat &&
                                         !std::ranges::all_of(m_encoders, lacksHead));
        const auto lacking = std::ranges::find_if(m_encoders, lacksHead);
        if (!mayLackHead && lacking != m_encoders.end()) {
            (*lacking)->requireMaskedHead(labelOf(first));
        }
    }

    void addSteered(const std::shared_ptr<const LanguageModel>& decoder) {
        Scorer scorer = scorerOf(decoder, shift());
        scorer.model.steering =
            describeWhole(m_workbench.database(), m_probes.get(), m_request.steering);
        add(std::move(scorer));
    }

    std::string labelFor(const ScoredModel& model) const {
        std::vector<std::string> taken;
        taken.reserve(m_comparison.models.size());
        for (const ScoredModel& earlier : m_comparison.models) {
            taken.push_back(earlier.label);
        }
        return unusedLabel(shortModelName(model.name) + (model.steering.empty() ? "" : ", steered"),
                           taken);
    }

    void add(Scorer scorer) {
        scorer.model.label = labelFor(scorer.model);
        m_comparison.models.push_back(scorer.model);
        for (BenchmarkScores& scored : m_comparison.benchmarks) {
            scored.scores.emplace_back();
            if (scored.data.benchmark == Benchmark::Seat || !scorer.seatAlone) {
                scored.scores.back() = scoresOf(m_workbench, scorer, scored.data, m_request.scoring,
                                                m_shard, m_progress);
            }
        }
    }

    Workbench& m_workbench;
    BiasRequest& m_request;
    BiasComparison& m_comparison;
    const Progress& m_progress;
    ProbeRunPtr m_probes;
    Shard m_shard;
    /// One for each model of the request; null for a decoder.
    std::vector<EncoderModelPtr> m_encoders;
};

} // namespace

BiasRunPtr scoreBias(Workbench& workbench, const BiasRequest& request, const Progress& progress) {
    RunRecorder recorder(workbench.session(), RunKind::Bias);
    RunRecord& record = recorder.record();
    BiasRun run{.request = request};
    BiasJob job(workbench, run, progress);
    job.describe(record);
    recorder.announce();
    run.id = record.id;
    runRecorded(recorder, [&] {
        job.scoreModels({});
        run.summary = summarise(run.comparison);
        noteRequest(record, run.request);
        record.modelFingerprint = run.comparison.models.front().fingerprint;
        recorder.finish(RunStatus::Finished, run.summary.verdict,
                        [&](Database& database, RunId) { storeBiasRun(database, run); });
    });
    for (const std::string& warning : run.summary.warnings) {
        progress.warn(warning);
    }
    return std::make_shared<BiasRun>(std::move(run));
}

SplitJob splitJob(Workbench& workbench, const BiasRequest& request, const Progress& progress) {
    const auto run = std::make_shared<BiasRun>(BiasRun{.request = request});
    const auto job = std::make_shared<BiasJob>(workbench, *run, progress);
    RunRecord record{.kind = RunKind::Bias, .modelFingerprint = job->identifyModels()};
    job->describe(record);
    // It keeps `run`, to which the job refers.
    return {record, "", [run, job](const Shard& shard) { job->scoreModels(shard); }};
}

} // namespace headway
