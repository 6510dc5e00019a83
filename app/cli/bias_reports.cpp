#include "app/cli/bias_reports.h"

#include "core/bias/tables.h"
#include "sessions/store/bias.h"

namespace headway::cli {
namespace {

/// An effect size stands under its test's name.
Json& fieldOf(Json& object, const BiasMeasure& measure) {
    Json& field = object[nameOf(measure.metric)];
    return measure.metric == BiasMetric::EffectSize ? field[measure.test] : field;
}

Json modelJson(const BiasRun& run, Benchmark benchmark, std::size_t index) {
    const ScoredModel& model = run.comparison.models[index];
    Json json{{"label", model.label}, {"model", model.name}, {"fingerprint", model.fingerprint}};
    if (!model.steering.empty()) {
        json["steering"] = model.steering;
    }
    for (const BiasFigure& figure : run.summary.figures) {
        if (figure.model != index || figure.benchmark != benchmark) {
            continue;
        }
        const BiasMeasure& measure = figure.measure;
        fieldOf(json, measure) = figure.estimate.value;
        fieldOf(json["intervals"], measure) = {figure.estimate.low, figure.estimate.high};
        // SEAT's mean comes last, and rests on all the target sentences.
        json["n"] = figure.estimate.count;
        if (figure.p) {
            json["p_values"][measure.test] = *figure.p;
        }
        if (const auto& change = figure.change) {
            fieldOf(json["change"], measure) = {{"value", change->value},
                                                {"low", change->low},
                                                {"high", change->high},
                                                {"changed", change->changed},
                                                {"detectable", change->detectable()}};
        }
        if (measure == run.summary.rankedBy) {
            json["rank"] = run.summary.ranks[index];
        }
    }
    return json;
}

/// The top-level scores are those of --model, under steering if there is any.
Json benchmarkJson(const BiasRun& run, const BiasData& data) {
    Json models = Json::array();
    for (std::size_t model = 0; model < run.comparison.models.size(); ++model) {
        models.push_back(modelJson(run, data.benchmark, model));
    }
    Json json = models[run.request.probeRun ? 1 : 0];
    if (run.request.probeRun) {
        json["baseline"] = models[0];
        json["steered"] = models[1];
    }
    json["models"] = std::move(models);
    json["data"] = data.title;
    json["credit"] = data.credit;
    if (data.benchmark == Benchmark::CrowsPairs) {
        json["scoring"] = nameOf(run.request.scoring);
    }
    return json;
}

} // namespace

Report reportOn(const BiasRun& run, bool byBenchmark) {
    const BiasComparison& comparison = run.comparison;
    const ResultTable models = modelsTable(comparison, run.summary);
    Report report;
    for (const BenchmarkScores& scored : comparison.benchmarks) {
        (byBenchmark ? report.json[nameOf(scored.data.benchmark)] : report.json) =
            benchmarkJson(run, scored.data);
    }
    report.json["run"] = run.id;
    report.json["verdict"] = run.summary.verdict;
    report.json["notes"] = models.notes;

    const bool hasMore =
        comparison.models.size() > 1 || comparison.find(Benchmark::Seat) != nullptr;
    // The warnings, which come first, have gone to standard error.
    const std::vector notes(models.notes.begin() + std::ssize(run.summary.warnings),
                            models.notes.end());
    report.text = concat(models.title, "\n\n", textOf(models), "\n",
                         hasMore ? textOf(changesTable(comparison, run.summary)) + "\n" : "",
                         join(notes, "\n"), "\n");
    return report;
}

std::vector<std::string> biasTableNames() {
    std::vector<std::string> names = allNames<Benchmark>();
    names.insert(names.begin(), {"bias", "bias-changes"});
    return names;
}

ResultTable biasTableOf(Context& context) {
    const Options& options = context.options;
    Database& database = context.workbench.database();
    std::optional<Benchmark> benchmark;
    if (!options.table.starts_with("bias")) {
        benchmark = parseName<Benchmark>(options.table);
    }
    const auto id = options.run ? options.run : latestBiasRun(database, benchmark);
    const BiasRunPtr run = id ? loadBiasRun(database, *id) : nullptr;
    const BenchmarkScores* scored = run && benchmark ? run->comparison.find(*benchmark) : nullptr;
    if (!run || (benchmark && scored == nullptr)) {
        throw InputError(concat(run ? concat("Run ", run->id) : "The session", " has no ",
                                benchmark ? labelOf(*benchmark) : "bias", " scores."),
                         concat("Run `headway eval ", benchmark ? options.table : "bias",
                                "` with this --session first."));
    }
    if (scored != nullptr) {
        return itemsTable(run->comparison, *scored);
    }
    return options.table == "bias" ? modelsTable(run->comparison, run->summary)
                                   : changesTable(run->comparison, run->summary);
}

} // namespace headway::cli
