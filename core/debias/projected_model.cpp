#include "core/debias/projected_model.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/base/random.h"
#include "core/data/messages.h"
#include "core/debias/gender_directions.h"
#include "core/debias/gender_twins.h"
#include "core/debias/training_folder.h"
#include "core/model/encoder_readings.h"
#include "core/model/removed_directions.h"

#include <utility>

namespace headway {
namespace {

/// INLP holds out one twin in so many.
constexpr int heldOutEvery = 5;

bool isInlp(const ProjectionPlan& plan) {
    return plan.recipe.method == ProjectionMethod::Inlp;
}

void requireRoom(const EncoderModel& base, const ProjectionPlan& plan) {
    const int left = base.spec().hidden - removedDirectionCount(base);
    const int count = plan.recipe.directions();
    if (count < 1 || count >= left) {
        throw InputError(concat("The states of ", base.choice.name, " have ",
                                counted(left, "dimension"), ", so ", count, " cannot be removed."),
                         concat("Choose a number of ", isInlp(plan) ? "rounds" : "components",
                                " that is at least 1, and less than ", left, "."));
    }
}

void requireEnough(const GenderTwins& found, const ProjectionPlan& plan) {
    const int fewest = isInlp(plan) ? heldOutEvery : plan.recipe.components;
    if (std::ssize(found.twins) < fewest) {
        std::vector<std::string> causes = found.notes;
        causes.insert(causes.begin(),
                      concat("The pairs have ", counted(std::ssize(found.twins), "usable sentence"),
                             ", and this needs at least ", fewest, "."));
        throw InputError(join(causes, " "), "Give more sentences that have gender words.");
    }
}

/// All that the result depends on. Folders store this, as they do a training's.
Json identityOf(const EncoderModel& base, const std::vector<TokenIds>& texts,
                const ProjectionPlan& plan) {
    Fingerprint sentences;
    for (const TokenIds& text : texts) {
        sentences.add(std::ssize(text));
        for (const TokenId id : text) {
            sentences.add(std::int64_t{id});
        }
    }
    return {{"method", nameOf(plan.recipe.method)},
            {"model", base.fingerprint},
            {"sentences", sentences.hex()},
            {"dtype", nameOf(base.choice.compute.precision)},
            {isInlp(plan) ? "rounds" : "components", plan.recipe.directions()},
            {"seed", isInlp(plan) ? Json(plan.seed) : Json()}};
}

GenderDirections fit(const EncoderModel& base, const std::vector<TokenIds>& texts,
                     const ProjectionPlan& plan, const Progress& progress) {
    Array twins = meanStates(base.encoder, texts, {base.spec().grid.layers - 1},
                             "Reading the sentences", progress);
    const std::int64_t count = std::ssize(texts) / 2;
    twins.shape = {count, 2, base.spec().hidden};
    return isInlp(plan)
               ? classifierDirections(twins, count / heldOutEvery, plan.recipe.rounds, progress)
               : principalDirections(twins, plan.recipe.components);
}

Json recordOf(const GenderDirections& found) {
    Json accuracy = Json::array();
    for (const Score& score : found.accuracy) {
        accuracy.push_back({{"accuracy", score.accuracy},
                            {"low", score.low},
                            {"high", score.high},
                            {"n", score.rows}});
    }
    return {{"directions", found.directions.shape[0]},
            {"variance", found.variance},
            {"accuracy", accuracy}};
}

void readRecord(const Json& record, const Path& folder, ProjectionFindings& findings) {
    const auto damaged = [&] {
        return InputError(concat("The record in ", folder.string(), " is damaged."),
                          "Name another folder.");
    };
    const auto countOf = [&](const Json& count) {
        if (!count.is_number_unsigned() || !std::in_range<int>(count.get<std::uint64_t>())) {
            throw damaged();
        }
        return count.get<int>();
    };
    try {
        findings.removed = countOf(record.at("directions"));
        record.at("variance").get_to(findings.variance);
        for (const Json& score : record.at("accuracy")) {
            findings.accuracy.push_back(
                {score.at("accuracy"), score.at("low"), score.at("high"), countOf(score.at("n"))});
        }
    } catch (const Json::exception&) {
        throw damaged();
    }
}

} // namespace

ProjectionOutcome projectModel(const EncoderModel& base, const std::vector<TrainingRow>& rows,
                               const ProjectionPlan& plan, const Progress& progress) {
    requireRoom(base, plan);
    GenderTwins read =
        genderTwins(base, rows, isInlp(plan) ? std::optional(plan.words) : std::nullopt, progress);
    requireEnough(read, plan);
    if (isInlp(plan)) {
        Random(plan.seed, "held-out twins").shuffle(read.twins);
    }
    std::vector<TokenIds> texts;
    for (const Twin& twin : read.twins) {
        texts.insert(texts.end(), twin.begin(), twin.end());
    }

    const TrainingFolder folder(plan.out, identityOf(base, texts, plan));
    ProjectionOutcome outcome{{.sentences = std::ssize(read.twins), .notes = read.notes},
                              folder.finishedSteps().has_value()};
    if (!outcome.wasFinished) {
        const BaseFiles files = fetchBaseFiles(base, progress);
        const GenderDirections found = fit(base, texts, plan, progress);
        const auto writeWeights = [&](const Path& file) {
            writeWithoutDirections(base, found.directions, file, progress);
        };
        folder.finishUntrained(files, writeWeights, recordOf(found));
    }
    ProjectionFindings& findings = outcome.findings;
    readRecord(folder.findings(), plan.out, findings);
    if (findings.removed < plan.recipe.directions()) {
        findings.notes.push_back(concat("It stopped after ", counted(findings.removed, "round"),
                                        ": the two genders had one mean, which leaves a linear "
                                        "classifier nothing to find."));
    }
    const ModelChoice written{std::filesystem::absolute(plan.out).string(), "",
                              base.choice.compute};
    outcome.fingerprint = loadEncoder(written, progress)->fingerprint;
    return outcome;
}

} // namespace headway
