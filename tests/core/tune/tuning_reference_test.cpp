#include "core/base/json.h"
#include "core/tune/classifier.h"
#include "core/tune/tuning.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>

using namespace headway;

namespace {

const Json& expected() {
    static const Json all = readJsonFile(test::fixture("tuning/expected.json"));
    return all;
}

std::string withoutDropout(const std::string& name, const Path& folder) {
    std::filesystem::copy(test::tinyModel(name), folder);
    Json config = readJsonFile(folder / "config.json");
    for (const auto& [key, value] : config.items()) {
        if (key.find("dropout") != std::string::npos) {
            value = 0;
        }
    }
    writeFile(folder / "config.json", dumpJson(config));
    return folder.string();
}

double placeAmong(const std::vector<std::string>& labels, const std::string& label) {
    return static_cast<double>(std::ranges::find(labels, label) - labels.begin());
}

TaskData mentionData() {
    TaskData data;
    data.shape = TaskShape::Mentions;
    data.labels = {"A", "B", "neither"};
    for (const std::vector<std::string> cells : expected()["mentions"]) {
        TaskRow row{.first = cells[0], .target = placeAmong(data.labels, cells[4])};
        for (const std::string& mention : std::span(cells).subspan(1, 3)) {
            row.mentions.push_back(
                {row.first.find(mention), row.first.find(mention) + mention.size()});
        }
        data.train.push_back(row);
    }
    return data;
}

TaskData dataOf(const std::string& kind) {
    if (kind == "mentions") {
        return mentionData();
    }
    TaskData data;
    data.shape = kind == "single" ? TaskShape::Single : TaskShape::Pair;
    if (kind != "regression") {
        data.labels = {"maybe", "no", "yes"};
    }
    for (const Json& row : expected()["pairs"]) {
        data.train.push_back({.first = row[0],
                              .second = kind == "single" ? "" : row[1].get<std::string>(),
                              .target = kind == "regression" ? row[3].get<double>()
                                                             : placeAmong(data.labels, row[2])});
    }
    return data;
}

std::vector<float> column(const std::vector<StepLosses>& steps, double StepLosses::*field) {
    std::vector<float> values(steps.size());
    std::ranges::transform(steps, values.begin(),
                           [&](const StepLosses& step) { return static_cast<float>(step.*field); });
    return values;
}

} // namespace

class TuningReferenceTest : public QObject {
    Q_OBJECT
private slots:
    void stepsAndTheSavedClassifierEqualTransformers_data() {
        QTest::addColumn<int>("index");
        int index = 0;
        for (const Json& one : expected()["cases"]) {
            QTest::newRow(
                (one["model"].get<std::string>() + " " + one["kind"].get<std::string>()).c_str())
                << index++;
        }
    }
    void stepsAndTheSavedClassifierEqualTransformers() {
        QFETCH(const int, index);
        const Json& reference = expected()["cases"][index];
        const std::string kind = reference["kind"];
        const test::ScratchFolder scratch;
        const EncoderModelPtr base =
            loadEncoder({withoutDropout(reference["model"], scratch / "base"), "", {}}, {});
        TaskData data = dataOf(kind);
        data.select = data.train;
        const int maxTokens = kind == "mentions" ? 128 : expected()["max_tokens"].get<int>();
        // Each step is an epoch, and its batch takes several passes.
        const TuningPlan plan{.recipe = {.frozen = kind == "frozen",
                                         .learningRate = expected()["rate"],
                                         .warmup = expected()["warmup"],
                                         .epochs = expected()["steps"],
                                         .maxTokens = maxTokens},
                              .out = scratch / "out",
                              .passTokens = 40};
        const TuningOutcome outcome = fineTune(*base, data, plan, {}, {});
        VERIFY_CLOSE(1e-3, column(outcome.steps, &StepLosses::total),
                     reference["losses"].get<std::vector<float>>());
        VERIFY_CLOSE(1e-3, column(outcome.steps, &StepLosses::gradientNorm),
                     reference["norms"].get<std::vector<float>>());

        const Classifier saved = Classifier::load({plan.out.string(), "", {}}, {});
        QCOMPARE(saved.labels(), data.labels);
        VERIFY_CLOSE(1e-3, saved.predict(data.train, data.shape, maxTokens, "", {}).outputs.values,
                     reference["outputs"][outcome.chosenStep - 1].get<std::vector<float>>());
    }

    void aReadyClassifierScoresSst2AsInTransformers() {
        const Json reference = readJsonFile(test::fixture("tuning/sst2.json"));
        if (!test::benchmarkFile("glue/sst2/dev.tsv")) {
            SKIP_ABSENT("SST-2 is not under HEADWAY_DATA_DIR");
        }
        const TaskData data = loadTask({.task = Task::Sst2}, TaskSplits::Scored, {});
        Classifier ready;
        FETCH_OR_SKIP(ready = Classifier::load({reference["model"], "", {}}, {}));
        const Array outputs = ready.forTask(data.shape, data.labels, {}, {})
                                  .predict(data.scored, data.shape, 128, "", {})
                                  .outputs;

        std::vector<float> positive(data.scored.size());
        int right = 0;
        for (std::int64_t i = 0; i < std::ssize(positive); ++i) {
            positive[i] = outputs.row(i)[1];
            right += static_cast<int>((positive[i] > 0.5) == (data.scored[i].target == 1));
        }
        VERIFY_CLOSE(1e-4, positive, reference["positive"].get<std::vector<float>>());
        QCOMPARE(right, reference["right"].get<int>());
    }
};

HEADWAY_SUITE(TuningReferenceTest)
#include "tuning_reference_test.moc"
