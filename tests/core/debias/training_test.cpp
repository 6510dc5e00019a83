#include "core/base/format.h"
#include "core/base/json.h"
#include "core/debias/training.h"
#include "core/model/encoder_readings.h"
#include "core/model/safetensors.h"
#include "tests/support/checks.h"
#include "tests/support/hardships.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>

using namespace headway;
namespace fs = std::filesystem;

namespace {

std::vector<TrainingRow> someRows() {
    std::vector<TrainingRow> rows;
    for (const char* thing : {"book", "river", "lamp", "garden", "train", "letter", "map"}) {
        rows.push_back({concat("He saw the ", thing, "."), concat("A man by a ", thing),
                        concat("She saw the ", thing, "."), concat("A woman by a ", thing)});
    }
    return rows;
}

/// Six steps on a tiny model, with a checkpoint after every second.
struct Training {
    explicit Training(const std::string& name = "bert")
        : base(loadEncoder({test::tinyModel(name)}, {})), plan{.recipe = {.learningRate = 1e-3,
                                                                          .batch = 3},
                                                               .out = scratch / "out",
                                                               .checkpointSteps = 2} {}

    TrainingOutcome run(const TrainingObserver& observer = {},
                        const Progress& progress = {}) const {
        return trainMabel(*base, rows, plan, observer, progress);
    }
    /// Stops in the middle of a step, at the `pause`-th chance in it.
    void cancelAfter(std::int64_t steps, int pause = 1) const {
        const auto onStep = [&](const ProgressStep& step) {
            if (step.stage == "Training" && step.done == steps && --pause == 0) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, run({}, {onStep}));
    }
    Path checkpoint() const { return plan.out / "checkpoint.safetensors"; }

    test::ScratchFolder scratch;
    EncoderModelPtr base;
    std::vector<TrainingRow> rows = someRows();
    TrainingPlan plan;
};

std::vector<float> statesOf(const EncoderModel& model) {
    return meanStates(model.encoder, {model.encode("She is a doctor.", "")}, {1}, "", {}).values;
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT
private slots:
    void theFolderHoldsTheTrainedModel_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"bert", "roberta", "distilbert", "sentence"}) {
            QTest::newRow(name) << name;
        }
    }
    void theFolderHoldsTheTrainedModel() {
        QFETCH(QString, name);
        Training training(name.toStdString());
        training.plan.recipe.mlm = name != "sentence";
        std::vector<std::int64_t> checkpoints;
        EncoderModelPtr last;
        const auto onCheckpoint = [&](std::int64_t step, const auto& model) {
            checkpoints.push_back(step);
            last = model();
        };
        const TrainingOutcome outcome = training.run({.onCheckpoint = onCheckpoint});
        QCOMPARE(checkpoints, (std::vector<std::int64_t>{2, 4, 6}));
        QCOMPARE(outcome.steps.front().learningRate, 1e-3);
        QCOMPARE(outcome.steps.back().learningRate, 1e-3 / 6);

        const auto written = loadEncoder({training.plan.out.string()}, {});
        QCOMPARE(written->fingerprint, outcome.fingerprint);
        QCOMPARE(written->encoder.weightsFingerprint(), last->encoder.weightsFingerprint());
        QCOMPARE(written->encoder.hasMaskedHead(), name != "sentence");
        QVERIFY(test::relativeError(statesOf(*written), statesOf(*training.base)) > 1e-3);
        QVERIFY(!fs::exists(training.checkpoint()));

        // transformers finds every tensor where it saved it.
        const auto layout = [](const Path& folder) {
            std::map<std::string, Shape> shapes;
            for (const auto& [key, tensor] : readSafetensorsHeader(folder / "model.safetensors")) {
                shapes[key] = tensor.shape;
            }
            return shapes;
        };
        QVERIFY(layout(training.plan.out) == layout(training.base->choice.name));
        QCOMPARE(readJsonFile(training.plan.out / "config.json")["dtype"].get<std::string>(),
                 "float32");
    }

    void theLossFalls() {
        Training training;
        training.plan.recipe = {.learningRate = 5e-3, .epochs = 60, .batch = 7};
        training.plan.checkpointSteps = 0;
        const std::vector<StepLosses> steps = training.run().steps;
        const auto mean = [&](std::size_t first) {
            double sum = 0;
            for (std::size_t i = first; i < first + 10; ++i) {
                sum += steps[i].total;
            }
            return sum / 10;
        };
        QVERIFY(mean(50) < 0.8 * mean(0));
    }

    void theSeedDecidesAndRowOrderDoesNot() {
        const TrainingOutcome first = Training().run();
        Training reversed;
        std::reverse(reversed.rows.begin(), reversed.rows.end());
        QCOMPARE(reversed.run().fingerprint, first.fingerprint);
        Training reseeded;
        reseeded.plan.seed = 1;
        QVERIFY(reseeded.run().fingerprint != first.fingerprint);
    }

    void aCancelledTrainingResumesToTheSameResult() {
        const TrainingOutcome whole = Training().run();
        const Training training;
        // Before a step, in a forward pass, and in a backward pass.
        training.cancelAfter(1);
        training.cancelAfter(3, 3);
        training.cancelAfter(5, 6);
        VERIFY_REFUSED("config.json", loadEncoder({training.plan.out.string()}, {}));
        const TrainingOutcome resumed = training.run();
        QCOMPARE(resumed.resumedSteps, 5);
        QVERIFY(resumed.steps == whole.steps);
        QCOMPARE(resumed.fingerprint, whole.fingerprint);

        const TrainingOutcome again = training.run();
        QCOMPARE(again.resumedSteps, 6);
        QVERIFY(again.steps == whole.steps);
    }

    void aReleasedCheckpointResumes() {
        const auto make = [](Training& training) {
            training.plan.recipe = {.mlm = false, .learningRate = 1e-4, .epochs = 10, .batch = 3};
            training.plan.checkpointSteps = 0;
            return training.run();
        };
        Training old("sentence");
        fs::copy(test::fixture("trainings/format1"), old.plan.out);
        const TrainingOutcome resumed = make(old);
        QVERIFY(resumed.resumedSteps > 0 && resumed.resumedSteps < 30);
        Training fresh("sentence");
        make(fresh);
        const auto written = [](const Training& training) {
            return statesOf(*loadEncoder({training.plan.out.string()}, {}));
        };
        VERIFY_CLOSE(1e-4, written(old), written(fresh));

        Json record = readJsonFile(old.plan.out / "training.json");
        record["training"]["warm_up"] = 5;
        writeFile(old.plan.out / "training.json", dumpJson(record));
        VERIFY_REFUSED("differs in warm_up", old.run());
        record["format"] = 2;
        writeFile(old.plan.out / "training.json", dumpJson(record));
        VERIFY_REFUSED("newer Headway", old.run());
    }

    void aCheckpointIsAnnouncedAgainAfterAStopThere() {
        const Training training;
        const auto stop = [](std::int64_t /*step*/, const auto& /*model*/) { throw Cancelled(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled, training.run({.onCheckpoint = stop}));
        std::vector<std::int64_t> steps;
        training.run({.onCheckpoint = [&](std::int64_t step, const auto& /*model*/) {
            steps.push_back(step);
        }});
        QCOMPARE(steps, (std::vector<std::int64_t>{2, 4, 6}));
    }

    void otherModelsAreNeverOverwritten() {
        Training training;
        training.cancelAfter(1);
        training.plan.seed = 1;
        VERIFY_REFUSED("checkpoint of a training that differs in seed", training.run());
        training.plan.seed = 0;
        training.run();
        training.rows.pop_back();
        VERIFY_REFUSED("model of a training that differs in pairs", training.run());

        training.plan.out = training.scratch / "copy";
        fs::copy(training.base->choice.name, training.plan.out);
        VERIFY_REFUSED("already holds a model", training.run());
        training.plan.out = training.scratch.write("file", "text");
        VERIFY_REFUSED("is not a folder", training.run());
    }

    void aLossThatIsNotFiniteLeavesTheLastCheckpoint() {
        Training training;
        training.plan.recipe.learningRate = 1e30;
        training.plan.checkpointSteps = 1;
        VERIFY_CONTAINS(test::messageOf<Error>([&] { training.run(); }),
                        "step 2 is not finite. The checkpoint of step 1 is kept.");
        QVERIFY(fs::exists(training.checkpoint()));
        QVERIFY(!fs::exists(training.plan.out / "model.safetensors"));
    }

    void aFullDiskLeavesTheLastCheckpoint() {
        const Training training;
        training.cancelAfter(1);
        const std::string before = readFile(training.checkpoint());
        std::string message;
        {
            const test::FileSizeLimit full(before.size() / 2);
            message = test::messageOf<Error>([&] { training.run(); });
        }
        QVERIFY2(message.starts_with("Cannot write"), message.c_str());
        QCOMPARE(readFile(training.checkpoint()), before);
        QCOMPARE(training.run().fingerprint, Training().run().fingerprint);
    }

    void badRequestsLeaveNothingBehind() {
        Training training("sentence");
        VERIFY_REFUSED("no masked-LM head, which the MLM loss needs", training.run());
        training.plan.recipe = {.swaps = false, .mlm = false};
        VERIFY_REFUSED("swapping is switched off", training.run());
        training.plan.recipe = {.contrastive = false, .alignment = false, .mlm = false};
        VERIFY_REFUSED("All three", training.run());
        training.plan.recipe = {.learningRate = 0};
        VERIFY_REFUSED("learning rate", training.run());
        QVERIFY(!fs::exists(training.plan.out));
    }

    void aBlendLiesBetweenItsEnds() {
        const Training training;
        training.run();
        const auto trained = loadEncoder({training.plan.out.string()}, {});
        const auto at = [&](double share) {
            return statesOf(*blendEncoders(*training.base, *trained, share, {}));
        };
        VERIFY_CLOSE(1e-6, at(0), statesOf(*training.base));
        VERIFY_CLOSE(1e-6, at(1), statesOf(*trained));
        const double share =
            test::relativeError(at(0.25), at(0)) / test::relativeError(at(1), at(0));
        QVERIFY2(share > 0.2 && share < 0.3, qPrintable(QString::number(share)));
    }
};

HEADWAY_SUITE(TrainingTest)
#include "training_test.moc"
