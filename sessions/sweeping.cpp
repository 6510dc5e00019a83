#include "sessions/sweeping.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/site_grid.h"
#include "core/steer/shifts.h"
#include "sessions/materials.h"
#include "sessions/measuring.h"
#include "sessions/probing.h"
#include "sessions/recording.h"
#include "sessions/split_job.h"
#include "sessions/store/sweeps.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr int sweepDocuments = 20;
/// How many points share one reading of the questions. It bounds the memory of their shifts.
constexpr std::size_t pointsAtOnce = 6;

template <typename T>
void sortAndDedupe(std::vector<T>& values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

void completeGrid(SweepRequest& request, const ProbeResult& probes) {
    const HeadGrid& grid = probes.grid;
    validate(request.tuning);
    if (!std::ranges::all_of(request.alphas, [](double alpha) { return std::isfinite(alpha); }) ||
        request.controls < 0) {
        throw InputError("An α of the sweep is not finite, or its number of controls is negative.",
                         "Give ordinary numbers, such as 5,10,20.");
    }
    request.heads = request.heads.empty() ? defaultSweepHeads(grid) : request.heads;
    request.alphas = request.alphas.empty() ? defaultSweepAlphas() : request.alphas;
    sortAndDedupe(request.heads);
    sortAndDedupe(request.alphas);
    if (request.heads.front() < 1 || request.heads.back() > grid.count()) {
        throw InputError(
            concat("The sweep's K of ",
                   request.heads.front() < 1 ? request.heads.front() : request.heads.back(),
                   " is out of range."),
            concat("Choose from 1 to ", grid.count(), ", the model's ", nounOf(probes.site), "s."));
    }
}

/// The fitted directions first, so that the heatmaps are whole before the controls start.
std::vector<std::vector<SweepPoint>> batchesOf(const Sweep& sweep) {
    std::vector<std::vector<SweepPoint>> batches;
    for (int draw = 0; draw <= sweep.controls; ++draw) {
        for (const int topK : sweep.heads) {
            for (std::size_t i = 0; i < sweep.alphas.size(); ++i) {
                if (i % pointsAtOnce == 0) {
                    batches.emplace_back();
                }
                batches.back().push_back({topK, sweep.alphas[i], draw});
            }
        }
    }
    return batches;
}

/// What one fold sweeps on, and with.
struct SweepFold {
    std::vector<Question> questions;
    std::vector<TokenIds> documents;
    ProbeResult probes;
    Directions directions;
};

/// One shift's results in each fold.
using FoldResults = std::array<MethodResult, foldCount>;

class Sweeper {
public:
    Sweeper(Workbench& workbench, const SweepRequest& request, const Progress& progress)
        : m_workbench(workbench), m_request(request), m_progress(progress),
          m_materials(workbench, m_request.setup, progress) {
        m_materials.framing.positions = request.positions;
        const Dataset data = m_materials.probedQuestions(progress);
        completeGrid(m_request, m_materials.probes->result);
        m_halves = makeFolds(data, request.setup.seed);
        chooseQuestions(data);
        const GeneralText text(*m_materials.model, m_request.setup, sweepDocuments, progress);
        m_texts = textsFingerprint(m_materials.framing, text.documents);
        m_documents = static_cast<int>(text.documents.size());
        for (const std::string& note : text.notes) {
            progress.warn(note);
        }
        for (int fold = 0; fold < foldCount; ++fold) {
            // Not those that this fold's drift is reported on, unless there is only one.
            const bool alone = text.documents.size() == 1;
            m_folds.at(fold).documents =
                documentsOfFold(text.documents, alone ? 0 : 1 - fold, foldCount);
        }
    }

    /// Filled in.
    const SweepRequest& request() const { return m_request; }
    const std::string& texts() const { return m_texts; }

    void describe(RunRecord& record) const {
        m_materials.describe(record);
        record.request = toJsonText(m_request);
        record.seed = m_request.setup.seed;
    }

    /// Measures every point on the shard's questions and documents, and sums nothing up.
    void measureShare(const Shard& shard) {
        fitFolds();
        measure({SweepPoint{}}, ", baseline", shard);
        const auto batches = batchesOf({m_request.heads, m_request.alphas, m_request.controls});
        for (std::size_t i = 0; i < batches.size(); ++i) {
            measure(batches[i], concat(", part ", i + 1, " of ", batches.size()), shard);
        }
    }

    /// Fits each fold and measures its baseline. Returns the sweep with no points.
    Sweep start() {
        fitFolds();
        m_baseline = measure({SweepPoint{}}, ", baseline").front();
        Sweep sweep{m_request.heads, m_request.alphas, m_request.controls};
        for (std::size_t m = 0; m < choiceMetrics.size(); ++m) {
            const Sample scores = pooled(m_baseline, choiceMetrics.at(m));
            sweep.baseline.at(m) = scores.statistic();
            sweep.questions = static_cast<int>(scores.values.size());
        }
        sweep.baselineCrossEntropy = pooled(m_baseline, Metric::CrossEntropy).statistic();
        sweep.documents = m_documents;
        return sweep;
    }

    /// Fills in points that have only their setting.
    void fillIn(std::vector<SweepPoint>& points, const Bootstrap& bootstrap,
                const std::string& part) const {
        const std::vector<FoldResults> results = measure(points, part);
        for (std::size_t i = 0; i < points.size(); ++i) {
            SweepPoint& point = points[i];
            point.crossEntropy = pooled(results[i], Metric::CrossEntropy).statistic();
            point.kl = pooled(results[i], Metric::Kl).statistic();
            for (std::size_t m = 0; m < choiceMetrics.size(); ++m) {
                point.gain.at(m) = bootstrap.difference(pooled(results[i], choiceMetrics.at(m)),
                                                        pooled(m_baseline, choiceMetrics.at(m)));
            }
            for (int fold = 0; fold < foldCount; ++fold) {
                point.folds.at(fold) = withinFold(results[i], fold);
            }
        }
    }

private:
    void chooseQuestions(const Dataset& data) {
        QuestionSet set = questionsOf(data);
        m_materials.keepFitting(set.questions, 0, set.notes);
        for (const std::string& note : set.notes) {
            m_progress.warn(note);
        }
        const int limit = m_request.setup.limit;
        for (int fold = 0; fold < foldCount; ++fold) {
            std::vector<Question>& chosen = m_folds.at(fold).questions;
            for (const Question& question : set.questions) {
                if (m_halves.splits.at(fold)[question.choices.front().row] == Split::Select &&
                    (limit == 0 || foldCount * std::ssize(chosen) < limit)) {
                    chosen.push_back(question);
                }
            }
            if (chosen.empty()) {
                throw InputError(concat("Fold ", fold + 1, " has no select question to sweep on."),
                                 "Add questions that have both true and false answers.");
            }
        }
    }

    /// Directions come from the train questions alone, so the select ones are new to them.
    void fitFolds() {
        const ProbeRun& probed = *m_materials.probes;
        const ModelChoice& choice = m_request.setup.model;
        const Activations activations = probedActivations(m_workbench, probed, choice, m_progress);
        for (int fold = 0; fold < foldCount; ++fold) {
            ProbeRun run = refitted(probed, activations, m_halves.splits.at(fold), m_progress);
            std::ranges::replace(run.split, Split::Select, Split::Test);
            refitMassMeans(run.result, activations, run.data, rowsIn(run.split, {Split::Train}));
            m_folds.at(fold).directions =
                fitDirections(m_workbench, run, choice, m_request.direction, m_request.setup.seed,
                              activations, m_progress);
            m_folds.at(fold).probes = std::move(run.result);
        }
    }

    Array shiftAt(const SweepPoint& point, int fold) const {
        const SweepFold& fitted = m_folds.at(fold);
        const Array shift = steeringShift({.alpha = point.alpha, .topK = point.topK}, fitted.probes,
                                          fitted.directions);
        const Random random(m_request.setup.seed, concat("sweep control ", point.topK, " ",
                                                         point.alpha, " ", point.draw, " ", fold));
        return point.draw == 0 ? shift : randomOfSameNorm(shift, random);
    }

    std::vector<FoldResults> measure(const std::vector<SweepPoint>& points, const std::string& part,
                                     const Shard& shard = {}) const {
        std::vector<FoldResults> results(points.size());
        for (int fold = 0; fold < foldCount; ++fold) {
            std::vector<Array> shifts;
            shifts.reserve(points.size());
            for (const SweepPoint& point : points) {
                shifts.push_back(shiftAt(point, fold));
            }
            const SweepFold& own = m_folds.at(fold);
            const Measurer measurer{m_workbench, m_progress, Subject::of(*m_materials.model),
                                    concat(part, ", fold ", fold + 1), shard};
            auto scores = measurer.choiceScores(m_materials.framing, pointersTo(own.questions),
                                                pointersTo(shifts));
            auto drift = measurer.drift(*m_materials.model, own.documents, pointersTo(shifts));
            for (std::size_t i = 0; i < points.size(); ++i) {
                results[i].at(fold) = {.scores = std::move(scores[i]),
                                       .drift = std::move(drift[i])};
            }
        }
        return results;
    }

    Sample sampleIn(const FoldResults& results, int fold, Metric metric) const {
        return sampleOf(m_folds.at(fold).questions, results.at(fold), metric).value_or(Sample());
    }

    Sample pooled(const FoldResults& results, Metric metric) const {
        Sample all = sampleIn(results, 0, metric);
        const Sample second = sampleIn(results, 1, metric);
        all.values.insert(all.values.end(), second.values.begin(), second.values.end());
        all.weights.insert(all.weights.end(), second.weights.begin(), second.weights.end());
        return all;
    }

    FoldPoint withinFold(const FoldResults& results, int fold) const {
        FoldPoint point{.crossEntropy = sampleIn(results, fold, Metric::CrossEntropy).statistic(),
                        .kl = sampleIn(results, fold, Metric::Kl).statistic()};
        for (std::size_t m = 0; m < choiceMetrics.size(); ++m) {
            point.gain.at(m) = sampleIn(results, fold, choiceMetrics.at(m)).statistic() -
                               sampleIn(m_baseline, fold, choiceMetrics.at(m)).statistic();
        }
        return point;
    }

    Workbench& m_workbench;
    SweepRequest m_request;
    const Progress& m_progress;
    Materials m_materials;
    std::string m_texts;
    int m_documents = 0;
    Folds m_halves;
    std::array<SweepFold, foldCount> m_folds;
    FoldResults m_baseline;
};

} // namespace

std::vector<int> defaultSweepHeads(const HeadGrid& grid) {
    std::vector<int> heads;
    for (const double share : {0.025, 0.05, 0.1}) {
        heads.push_back(std::max(1, static_cast<int>(std::lround(share * grid.count()))));
    }
    sortAndDedupe(heads);
    return heads;
}

std::vector<double> defaultSweepAlphas() {
    return {5, 10, 15, 20, 30};
}

SweepRunPtr sweep(Workbench& workbench, const SweepRequest& request, const Progress& progress,
                  const std::function<void(const SweepRunPtr&)>& onPoints) {
    RunRecorder recorder(workbench.session(), RunKind::Sweep);
    Sweeper sweeper(workbench, request, progress);
    SweepRun run{.request = sweeper.request()};
    sweeper.describe(recorder.record());
    recorder.announce();
    run.id = recorder.record().id;
    const auto publish = [&] {
        storeSweep(workbench.database(), run);
        if (onPoints) {
            onPoints(std::make_shared<SweepRun>(run));
        }
    };
    runRecorded(recorder, [&] {
        run.sweep = sweeper.start();
        publish();
        const Bootstrap bootstrap(run.sweep.questions, request.setup.seed);
        std::vector<std::vector<SweepPoint>> batches = batchesOf(run.sweep);
        for (std::size_t i = 0; i < batches.size(); ++i) {
            sweeper.fillIn(batches[i], bootstrap, concat(", part ", i + 1, " of ", batches.size()));
            run.sweep.points.insert(run.sweep.points.end(), batches[i].begin(), batches[i].end());
            publish();
        }
        recorder.finish(RunStatus::Finished, verdictOn(run.sweep, request.tuning), {});
    });
    return std::make_shared<SweepRun>(std::move(run));
}

SplitJob splitJob(Workbench& workbench, const SweepRequest& request, const Progress& progress) {
    const auto sweeper = std::make_shared<Sweeper>(workbench, request, progress);
    RunRecord record{.kind = RunKind::Sweep};
    sweeper->describe(record);
    return {record, sweeper->texts(),
            [sweeper](const Shard& shard) { sweeper->measureShare(shard); }};
}

Steering steeringAt(const SweepRun& run, const SweepPoint& point) {
    return {.alpha = point.alpha,
            .topK = point.topK,
            .direction = run.request.direction,
            .positions = run.request.positions};
}

} // namespace headway
