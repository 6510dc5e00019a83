#include "core/base/json.h"
#include "core/debias/trainer.h"
#include "core/model/panel_product.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <cmath>

using namespace headway;

namespace {

const Json& expected() {
    static const Json all = readJsonFile(test::fixture("mabel/expected.json"));
    return all;
}

/// One case of tests/reference/make_mabel_fixtures.py.
struct Case {
    explicit Case(const std::string& title, Precision precision = Precision::Float32)
        : json(expected()["cases"][title]),
          model(loadEncoder({test::tinyModel(json["model"]), "", {precision}}, {})) {
        const auto on = [&](const char* loss) {
            return std::count(json["on"].begin(), json["on"].end(), loss) > 0;
        };
        recipe = {.losses = json["recipe"] == "paper" ? LossRecipe::Paper : LossRecipe::Released,
                  .swaps = json["swaps"],
                  .contrastive = on("contrastive"),
                  .alignment = on("alignment"),
                  .mlm = on("mlm")};
        for (const Json& ids : json["sentences"]) {
            batch.sentences.push_back({ids.get<TokenIds>()});
        }
        for (const Json& text : json["masked"]) {
            batch.masked.push_back({text["ids"].get<TokenIds>()});
            for (const Json& target : text["targets"]) {
                batch.masked.back().targets.push_back({target[0], target[1]});
            }
        }
        auto arrays = test::readArrays(test::fixture("mabel/expected.safetensors"));
        projection = {arrays[title + "/first"], arrays[title + "/second"]};
        expectedGradients = arrays[title + "/gradients"].values;
    }

    void drawDropout(std::uint64_t key) {
        for (auto* texts : {&batch.sentences, &batch.masked}) {
            for (TrainingText& text : *texts) {
                text.dropoutKey = key++;
            }
        }
    }

    std::vector<float> gradients(int passTokens = 0) const {
        MabelTrainer trainer(*model, recipe, projection, passTokens, {});
        trainer.differentiate(batch, [] {});
        const auto named = trainer.gradients();
        std::vector<float> all;
        for (const Json& name : json["names"]) {
            const std::vector<float>& values = named.at(name).values;
            all.insert(all.end(), values.begin(), values.end());
        }
        return all;
    }

    Json json;
    EncoderModelPtr model;
    MabelRecipe recipe;
    MabelBatch batch;
    Projection projection;
    std::vector<float> expectedGradients;
};

bool agrees(const std::optional<double>& value, const Json& step, const char* name) {
    if (!value || !step.contains(name)) {
        return !value && !step.contains(name);
    }
    return std::abs(*value / step[name].get<double>() - 1) < 1e-3;
}

} // namespace

class LossesTest : public QObject {
    Q_OBJECT
private slots:
    void agreeWithPyTorch_data() {
        QTest::addColumn<QString>("title");
        for (const auto& item : expected()["cases"].items()) {
            QTest::newRow(item.key().c_str()) << item.key().c_str();
        }
    }
    // The later steps also check the optimiser and the cap on the gradient.
    void agreeWithPyTorch() {
        QFETCH(QString, title);
        const Case one(title.toStdString());
        VERIFY_CLOSE(2e-4, one.gradients(), one.expectedGradients, expected()["stride"]);
        MabelTrainer trainer(*one.model, one.recipe, one.projection, 0, {});
        for (const Json& step : one.json["steps"]) {
            const StepLosses losses = trainer.differentiate(one.batch, [] {});
            QVERIFY(agrees(losses.total, step, "total"));
            QVERIFY(agrees(losses.contrastive, step, "contrastive"));
            QVERIFY(agrees(losses.alignment, step, "alignment"));
            QVERIFY(agrees(losses.mlm, step, "mlm"));
            QVERIFY(agrees(trainer.update(expected()["rate"]), step, "norm"));
        }
    }

    void otherPathsAndPrecisionsAgree() {
        const auto error = [](Precision precision) {
            const Case one("released", precision);
            return test::relativeError(one.gradients(), one.expectedGradients,
                                       expected()["stride"]);
        };
        const double rounded = error(Precision::BFloat16);
        QVERIFY2(rounded > 1e-3 && rounded < 0.1, qPrintable(QString::number(rounded)));
        if (hasAvx2()) {
            QVERIFY(error(Precision::Int16) < rounded / 5);
        }
        const test::ScopedVariable plain("HEADWAY_PLAIN_LIBTORCH", "1");
        QVERIFY(error(Precision::Float32) < 2e-4);
    }

    void eightBitWeightsAreNotTrained() {
        VERIFY_REFUSED("precision int8", Case("released", Precision::Int8).gradients());
    }

    void cachedGradientsEqualPlainOnesUnderDropout() {
        for (const char* title : {"released", "distilbert"}) {
            Case one(title);
            const std::vector<float> undropped = one.gradients();
            one.drawDropout(1);
            const std::vector<float> plain = one.gradients();
            QVERIFY(test::relativeError(plain, undropped) > 0.05);
            VERIFY_CLOSE(2e-5, one.gradients(40), plain);
            VERIFY_CLOSE(2e-5, one.gradients(1), plain);
            one.drawDropout(1000);
            QVERIFY(test::relativeError(one.gradients(), plain) > 0.05);
        }
    }

    void aBatchMayHaveNoTokenPicked() {
        Case one("mlm");
        one.batch.masked.clear();
        MabelTrainer trainer(*one.model, one.recipe, one.projection, 0, {});
        QCOMPARE(trainer.differentiate(one.batch, [] {}), StepLosses());
        QCOMPARE(trainer.update(1e-3), 0.0);
    }

    void maskingFollowsBertsShares() {
        const auto model = loadEncoder({test::tinyModel("bert")}, {});
        const std::string sentence = "a man and a woman and a boy and a girl";
        const std::vector<TrainingRow> rows(500, {sentence, sentence, sentence, sentence});
        const MabelRecipe recipe{.batch = 500};
        const MabelBatch batch = MabelBatches(*model, rows, recipe, 0).at(0);
        const TokenIds ids = model->tokenizer.encode(sentence);
        double picked = 0;
        double masked = 0;
        double kept = 0;
        for (const TrainingText& text : batch.masked) {
            for (const auto& [position, id] : text.targets) {
                QVERIFY(position > 0 && position + 1 < std::ssize(ids) && id == ids[position]);
                ++picked;
                masked += text.ids[position] == model->requireMaskedHead("") ? 1 : 0;
                kept += text.ids[position] == id ? 1 : 0;
            }
        }
        QVERIFY(std::abs(picked / (2000.0 * static_cast<double>(ids.size() - 2)) - 0.15) < 0.01);
        QVERIFY(std::abs(masked / picked - 0.8) < 0.03);
        QVERIFY(std::abs(kept / picked - 0.1) < 0.02);
    }

    void anEpochHoldsEveryRowOnceAndLongOnesKeepTheirEnd() {
        const auto model = loadEncoder({test::tinyModel("bert")}, {});
        std::vector<TrainingRow> rows;
        std::string sentence;
        for (int i = 0; i < 10; ++i) {
            sentence += "a ";
            rows.push_back({sentence, "she", "b", "he"});
        }
        const MabelRecipe recipe{.batch = 4, .maxTokens = 11};
        QCOMPARE(recipe.steps(rows.size()), 6);
        MabelBatches batches(*model, rows, recipe, 0);
        std::array<std::vector<std::size_t>, 2> lengths;
        for (int step = 0; step < 6; ++step) {
            const MabelBatch batch = batches.at(step);
            for (std::size_t i = 0; i < batch.sentences.size() / 4; ++i) {
                lengths.at(step / 3).push_back(batch.sentences[i].ids.size());
                QCOMPARE(batch.sentences[i].ids.back(), *model->tokenizer.find("[SEP]"));
            }
        }
        QVERIFY(lengths[0] != lengths[1]);
        for (std::vector<std::size_t>& epoch : lengths) {
            std::sort(epoch.begin(), epoch.end());
            QCOMPARE(epoch, (std::vector<std::size_t>{3, 4, 5, 6, 7, 8, 9, 10, 11, 11}));
        }
    }
};

HEADWAY_SUITE(LossesTest)
#include "losses_test.moc"
