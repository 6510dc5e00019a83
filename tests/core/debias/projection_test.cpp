#include "core/base/format.h"
#include "core/base/random.h"
#include "core/debias/gender_directions.h"
#include "core/debias/gender_twins.h"
#include "core/debias/projected_model.h"
#include "core/export/safetensors_writer.h"
#include "core/tune/tuning.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>

using namespace headway;
namespace fs = std::filesystem;

namespace {

/// As in make_baseline_fixtures.py.
std::vector<TrainingRow> someRows() {
    std::vector<TrainingRow> rows;
    for (const char* thing : {"book", "river", "lamp", "garden", "train", "letter", "map"}) {
        rows.push_back({concat("He saw the ", thing, "."), concat("A man by a ", thing),
                        concat("She saw the ", thing, "."), concat("A woman by a ", thing)});
    }
    return rows;
}

EncoderResult reading(const EncoderModel& model) {
    const std::vector<TokenIds> texts{model.encode("She is a doctor.", "")};
    return model.encoder.forward(
        texts, {.logits = model.encoder.hasMaskedHead(), .layers = {model.spec().grid.layers - 1}});
}

double dot(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Of the products of each row of `a` with each of `b`, the farthest from `diagonal` times I.
double farthest(const Array& a, const Array& b, double diagonal) {
    double most = 0;
    for (std::int64_t i = 0; i < a.shape[0]; ++i) {
        for (std::int64_t j = 0; j < b.shape[0]; ++j) {
            most = std::max(most, std::abs(dot(a.row(i), b.row(j)) - (i == j ? diagonal : 0)));
        }
    }
    return most;
}

/// Noise of many scales, with gender along the diagonal, and `removed` projected out.
Array plantedTwins(std::uint64_t seed, const Array& removed = {{0}, {}}) {
    Random random(seed, "planted");
    Array vectors = Array::zeros({2000, 16});
    for (std::int64_t row = 0; row < vectors.shape[0]; ++row) {
        const std::span<float> vector = vectors.row(row);
        for (std::size_t i = 0; i < vector.size(); ++i) {
            vector[i] = static_cast<float>(random.normal() * (0.5 + 0.2 * i) + (row % 2) * 1.5);
        }
        for (std::int64_t k = 0; k < removed.shape[0]; ++k) {
            const auto along = static_cast<float>(dot(vector, removed.row(k)));
            std::ranges::transform(vector, removed.row(k), vector.begin(),
                                   [along](float x, float v) { return x - along * v; });
        }
    }
    vectors.shape = {1000, 2, 16};
    return vectors;
}

} // namespace

class ProjectionTest : public QObject {
    Q_OBJECT

    ProjectionPlan planOf(const std::string& folder, const ProjectionRecipe& recipe) const {
        return {.recipe = recipe, .out = m_scratch / folder};
    }
    static EncoderModelPtr projected(const EncoderModel& base, const ProjectionPlan& plan) {
        projectModel(base, someRows(), plan, {});
        return loadEncoder({plan.out.string()}, {});
    }
    static Array directionsIn(const Path& folder) {
        return test::readArrays(folder / "model.safetensors").at("removed_directions");
    }

    test::ScratchFolder m_scratch;
    std::map<std::string, Array> m_expected =
        test::readArrays(test::fixture("baselines.safetensors"));
    EncoderModelPtr m_bert = loadEncoder({test::tinyModel("bert")}, {});

private slots:
    void directionsAreScikitLearns() {
        const Array& twins = m_expected.at("twins");
        const GenderDirections principal = principalDirections(twins, 3);
        VERIFY_CLOSE(1e-6, principal.directions.values, m_expected.at("components").values);
        VERIFY_CLOSE(1e-6, std::vector<float>(principal.variance.begin(), principal.variance.end()),
                     m_expected.at("variance").values);

        const GenderDirections linear = classifierDirections(twins, 50, 4, {});
        VERIFY_CLOSE(1e-4, linear.directions.values, m_expected.at("weights").values);
        std::vector<float> accuracy(linear.accuracy.size());
        std::ranges::transform(linear.accuracy, accuracy.begin(), &Score::accuracy);
        VERIFY_CLOSE(1e-6, accuracy, m_expected.at("accuracy").values);
    }

    void afterInlpANewClassifierIsNearChance() {
        const GenderDirections found = classifierDirections(plantedTwins(1), 200, 8, {});
        QVERIFY(found.accuracy.front().low > 0.9);
        QVERIFY(farthest(found.directions, found.directions, 1) < 1e-6);
        const Score fresh =
            classifierDirections(plantedTwins(2, found.directions), 500, 1, {}).accuracy.front();
        QVERIFY2(std::abs(fresh.accuracy - 0.5) < 0.06, fresh.text().c_str());
    }

    void inlpStopsWhenNothingIsLeft() {
        Array twins{{20, 2, 4}, {}};
        for (int i = 0; i < 20; ++i) {
            const auto x = static_cast<float>(i);
            twins.values.insert(twins.values.end(), {-1, x, x * x, 1, 1, x, x * x, 1});
        }
        const GenderDirections found = classifierDirections(twins, 4, 3, {});
        VERIFY_CLOSE(1e-6, found.directions.values, std::vector<float>{1, 0, 0, 0});
        QVERIFY(found.accuracy.size() == 2 && found.accuracy[1].accuracy == 0.5);
        const Array alike{{20, 2, 4}, std::vector<float>(160, 1)};
        VERIFY_REFUSED("one mean already", classifierDirections(alike, 4, 3, {}));
        VERIFY_REFUSED("only 0 directions", principalDirections(alike, 1));
    }

    void theFolderIsWhatAHookMakes_data() {
        QTest::addColumn<QString>("family");
        for (const char* family : {"bert", "roberta", "distilbert", "sentence"}) {
            QTest::newRow(family) << family;
        }
    }
    void theFolderIsWhatAHookMakes() {
        QFETCH(QString, family);
        const std::string name = family.toStdString();
        const auto expected = [&](const char* key) { return m_expected.at(name + key).values; };
        const EncoderModelPtr base = loadEncoder({test::tinyModel(name)}, {});
        const ProjectionPlan plan = planOf(name, {.components = 2});
        const EncoderModelPtr model = projected(*base, plan);
        QVERIFY(model->fingerprint != base->fingerprint);
        VERIFY_CLOSE(1e-3, directionsIn(plan.out).values, expected(".directions"));
        VERIFY_CLOSE(1e-4, reading(*model).states.values, expected(".states"));

        std::map<std::string, Array> stored = test::readArrays(plan.out / "model.safetensors");
        if (!model->encoder.hasMaskedHead()) {
            VERIFY_CLOSE(1e-4, stored.at("pooler.dense.weight").values, expected(".pooler"));
            return;
        }
        VERIFY_CLOSE(1e-4, reading(*model).logits.values, expected(".logits"), 7);
        // Other tools pass the directions over.
        stored.erase("removed_directions");
        SafetensorsWriter writer;
        for (const auto& [key, array] : stored) {
            writer.add(key, array);
        }
        writer.write(plan.out / "model.safetensors");
        VERIFY_CLOSE(1e-4, reading(*loadEncoder({plan.out.string()}, {})).logits.values,
                     expected(".logits"), 7);
    }

    void twinsAreLabelledAndCounted() {
        std::string tooLong = "He ran";
        for (int i = 0; i < 200; ++i) {
            tooLong += " a";
        }
        const std::vector<TrainingRow> rows{
            {"He ran.", "It rained.", "She ran.", "It rained."},
            {"SHE RAN.", "He saw her.", "HE RAN.", "She saw him."},
            {"A doe ran.", tooLong, "A buck ran.", "She" + tooLong.substr(2)},
            {tooLong + " he", "A doe ran.", tooLong + " she", "A buck ran."}};
        const auto twinOf = [&](const char* female, const char* male) {
            return Twin{m_bert->encode(female, ""), m_bert->encode(male, "")};
        };
        // Male first, which only the known words tell.
        const WordChoice words{.own = "he she\nhim her\nbuck doe\n"};
        const GenderTwins found = genderTwins(*m_bert, rows, words, {});
        QCOMPARE(found.twins.size(), 3);
        QVERIFY(found.twins[0] == twinOf("A doe ran.", "A buck ran."));
        QVERIFY(found.twins[1] == twinOf("She ran.", "He ran."));
        QCOMPARE(found.twins[2][0].size(), 128);
        VERIFY_CONTAINS(join(found.notes, " "), "or of neither: 2. Sentences cut to the model's");

        const GenderTwins all = genderTwins(*m_bert, rows, std::nullopt, {});
        QCOMPARE(all.twins.size(), 4);
        VERIFY_CONTAINS(all.notes.front(), "the same tokens: 1.");
    }

    void aFolderHoldsOneModel() {
        ProjectionPlan plan = planOf("inlp", {.method = ProjectionMethod::Inlp, .rounds = 3});
        std::vector<TrainingRow> rows = someRows();
        const ProjectionOutcome first = projectModel(*m_bert, rows, plan, {});
        QVERIFY(!first.wasFinished && first.findings.accuracy.size() == 4);
        std::ranges::reverse(rows);
        const ProjectionOutcome again = projectModel(*m_bert, rows, plan, {});
        QVERIFY(again.wasFinished && again.findings == first.findings);
        plan.out = m_scratch / "reversed";
        QCOMPARE(projectModel(*m_bert, rows, plan, {}).fingerprint, first.fingerprint);

        plan.seed = 1;
        VERIFY_REFUSED("differs in", projectModel(*m_bert, rows, plan, {}));
        plan.out = m_scratch / "reseeded";
        QVERIFY(projectModel(*m_bert, rows, plan, {}).fingerprint != first.fingerprint);
        plan.out = m_scratch.write("other/config.json", "{}").parent_path();
        VERIFY_REFUSED("already holds", projectModel(*m_bert, rows, plan, {}));

        plan.out = m_scratch / "never";
        VERIFY_REFUSED("2 usable sentences", projectModel(*m_bert, {rows[0]}, plan, {}));
        plan.recipe.rounds = 24;
        VERIFY_REFUSED("have 24 dimensions", projectModel(*m_bert, rows, plan, {}));
        QVERIFY(!fs::exists(plan.out));
    }

    void aSecondProjectionKeepsTheFirst() {
        const EncoderModelPtr once = projected(*m_bert, planOf("once", {}));
        const EncoderModelPtr twice =
            projected(*once, planOf("twice", {.method = ProjectionMethod::Inlp, .rounds = 2}));
        const Array both = directionsIn(m_scratch / "twice");
        QCOMPARE(both.shape[0], 3);
        VERIFY_CLOSE(1e-6, both.row(0), directionsIn(m_scratch / "once").values);
        QVERIFY(farthest(both, both, 1) < 1e-6);
        QVERIFY(farthest(reading(*twice).states, both, 0) < 1e-5);
        VERIFY_REFUSED("have 21 dimensions", projected(*twice, planOf("x", {.components = 21})));
    }

    void aBlendRemovesAShare() {
        const EncoderModelPtr model = projected(*m_bert, planOf("once", {}));
        std::vector<float> expected = reading(*m_bert).states.values;
        std::ranges::transform(expected, reading(*model).states.values, expected.begin(),
                               [](float from, float to) { return 0.75F * from + 0.25F * to; });
        VERIFY_CLOSE(1e-5, reading(*blendEncoders(*m_bert, *model, 0.25, {})).states.values,
                     expected);
        VERIFY_CLOSE(1e-5, reading(*blendEncoders(*model, *m_bert, 0.75, {})).states.values,
                     expected);
    }

    void fineTuningKeepsTheDirectionsOut() {
        const EncoderModelPtr model = projected(*m_bert, planOf("once", {}));
        TaskData data{.labels = {"female", "male"}};
        for (const TrainingRow& row : someRows()) {
            data.train.push_back({.first = row.premise, .target = 1});
            data.train.push_back({.first = row.swappedPremise, .target = 0});
        }
        const TuningPlan plan{.recipe = {.learningRate = 1e-2, .epochs = 1, .batch = 4},
                              .out = m_scratch / "tuned"};
        fineTune(*model, data, plan, {}, {});
        const Array removed = directionsIn(m_scratch / "once");
        const Array states = reading(*loadEncoder({plan.out.string()}, {})).states;
        QVERIFY(test::relativeError(states.values, reading(*model).states.values) > 1e-2);
        QVERIFY(farthest(states, removed, 0) < 1e-5);
        const auto stored = test::readArrays(plan.out / "model.safetensors");
        QVERIFY(farthest(stored.at("bert.pooler.dense.weight"), removed, 0) < 1e-5);
    }
};

HEADWAY_SUITE(ProjectionTest)
#include "projection_test.moc"
