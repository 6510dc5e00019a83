#include "core/base/random.h"
#include "core/model/fine_tuner.h"
#include "core/model/panel_product.h"
#include "tests/core/model/model_copy.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

const Json& expected() {
    static const Json all = readJsonFile(test::fixture("models/families.json"));
    return all;
}

std::vector<float> expectedLogits(const QString& variant) {
    return test::readArrays(test::fixture("models/families.safetensors"))
        .at(variant.toStdString())
        .values;
}

void addRows(const char* list) {
    QTest::addColumn<QString>("name");
    for (const auto& entry : expected()[list].items()) {
        QTest::newRow(entry.key().c_str()) << QString::fromStdString(entry.key());
    }
}

/// Each takes attention down another of its paths.
enum class Passes { One, PrimerThenBranches, TokenByToken };

/// The logits of the branches' tokens, which all follow one primer.
std::vector<float> branchLogits(const LanguageModel& model, Passes passes) {
    KvCache cache;
    std::vector<PassToken> tokens;
    const auto append = [&](const Json& ids, Slot slot, bool read) {
        for (const Json& id : ids) {
            slot = cache.add(slot);
            tokens.push_back({.id = id.get<TokenId>(), .slot = slot, .readLogits = read});
        }
        return slot;
    };
    const Slot primerEnd = append(expected()["primer"], noSlot, false);
    const std::size_t primed = tokens.size();
    for (const Json& branch : expected()["branches"]) {
        append(branch, primerEnd, true);
    }

    const std::size_t passSize = passes == Passes::One                  ? tokens.size()
                                 : passes == Passes::PrimerThenBranches ? primed
                                                                        : 1;
    std::vector<float> logits;
    for (std::size_t start = 0; start < tokens.size(); start += passSize) {
        const auto pass =
            std::span(tokens).subspan(start, std::min(passSize, tokens.size() - start));
        const std::vector<float> values = model.decoder.forward(cache, pass).logits.values;
        logits.insert(logits.end(), values.begin(), values.end());
    }
    return logits;
}

std::vector<Continuation> branchTexts() {
    std::vector<Continuation> texts;
    for (const Json& branch : expected()["branches"]) {
        TokenIds ids = expected()["primer"].get<TokenIds>();
        const auto first = std::ssize(ids);
        std::ranges::copy(branch.get<TokenIds>(), std::back_inserter(ids));
        texts.push_back({ids, first});
    }
    return texts;
}

float meanLoss(const LanguageModel& model, const std::vector<Continuation>& texts) {
    float sum = 0;
    float tokens = 0;
    scoreContinuations(
        model.decoder, texts.size(), [&](std::size_t i) { return std::vector{texts[i]}; },
        [&](std::size_t i, const std::vector<float>& score) {
            sum -= score[0];
            tokens += static_cast<float>(std::ssize(texts[i].ids) - texts[i].first);
        },
        "", {});
    return sum / tokens;
}

} // namespace

/// DecoderTest and SideBySideTest hold these families' heads and answers to transformers' too.
class FamiliesTest : public QObject {
    Q_OBJECT
private slots:
    void everyAttentionPathAgreesWithTransformers_data() { addRows("variants"); }
    void everyAttentionPathAgreesWithTransformers() {
        QFETCH(QString, name);
        const Json& variant = expected()["variants"][name.toStdString()];
        const test::ModelCopy copy(variant["model"].get<std::string>());
        Json config = readJsonFile(copy / "config.json");
        for (const Json& key : variant["drop"]) {
            config.erase(key.get<std::string>());
        }
        config.update(variant["set"]);
        copy.write("config.json", dumpJson(config));

        const std::vector<float> logits = expectedLogits(name);
        const std::size_t stride = expected()["stride"];
        const auto model = copy.load();
        VERIFY_CLOSE(1e-4, branchLogits(*model, Passes::One), logits, stride);
        VERIFY_CLOSE(1e-4, branchLogits(*model, Passes::PrimerThenBranches), logits, stride);
        VERIFY_CLOSE(1e-4, branchLogits(*model, Passes::TokenByToken), logits, stride);
        const test::ScopedVariable plain("HEADWAY_PLAIN_LIBTORCH", "1");
        VERIFY_CLOSE(1e-4, branchLogits(*copy.load(), Passes::PrimerThenBranches), logits, stride);
    }

    void everyPrecisionIsClose_data() { addRows("losses"); }
    void everyPrecisionIsClose() {
        QFETCH(QString, name);
        const Json config = readJsonFile(Path(test::tinyModel(name.toStdString())) / "config.json");
        const Json stored = config.value("dtype", config.value("torch_dtype", Json()));
        for (const auto& [precision, tolerance] :
             {std::pair(Precision::BFloat16, 0.1), std::pair(Precision::Int16, 0.005),
              std::pair(Precision::Int8, 0.15)}) {
            if (precision != Precision::BFloat16 && !hasAvx2()) {
                continue;
            }
            const auto model =
                loadModel({test::tinyModel(name.toStdString()), "", {precision}}, {});
            const double error =
                test::relativeError(branchLogits(*model, Passes::PrimerThenBranches),
                                    expectedLogits(name), expected()["stride"]);
            // Weights that are stored in bfloat16 may meet activations that are not rounded.
            const bool mayBeExact = precision == Precision::BFloat16 && stored == "bfloat16";
            QVERIFY2((mayBeExact || error > 1e-5) && error < tolerance,
                     qPrintable(QString::number(error)));
        }
    }

    void fineTuningAgreesWithTorch_data() { addRows("losses"); }
    void fineTuningAgreesWithTorch() {
        QFETCH(QString, name);
        const std::vector<Continuation> texts = branchTexts();
        for (const char* plainLibtorch : {"", "1"}) {
            const test::ScopedVariable plain("HEADWAY_PLAIN_LIBTORCH", plainLibtorch);
            const auto model = loadModel({test::tinyModel(name.toStdString())}, {});
            FineTuner tuner(*model, {});
            std::vector<float> losses;
            for (const Json& rate : expected()["rates"]) {
                losses.push_back(static_cast<float>(tuner.step(texts, rate)));
            }
            losses.push_back(meanLoss(tuner.finish(), texts));
            VERIFY_CLOSE(1e-4, losses,
                         expected()["losses"][name.toStdString()].get<std::vector<float>>());
        }
    }

    // Passes whose texts part anywhere, in slots that other texts have used before.
    void windowsHoldInAnyTree() {
        Random random(2, "trees");
        for (int trial = 0; trial < 8; ++trial) {
            const test::ModelCopy copy(trial % 2 == 0 ? "mistral" : "gemma2");
            copy.changeConfig({{"sliding_window", 40 + random.below(60)}});
            const auto model = copy.load();
            const auto lengthened = [&](TokenIds ids, std::size_t most) {
                for (auto extra = 1 + random.below(most); extra > 0; --extra) {
                    ids.push_back(static_cast<TokenId>(random.below(400)));
                }
                return ids;
            };
            const TokenIds primer = lengthened(TokenIds(50, 9), 50);
            std::vector<Continuation> texts;
            while (texts.size() < 200) {
                const TokenIds stem = lengthened(primer, 6);
                texts.push_back({lengthened(stem, 12), std::ssize(stem)});
                texts.push_back({lengthened(stem, 12), std::ssize(stem)});
            }
            std::vector<float> together;
            scoreContinuations(
                model->decoder, texts.size(), [&](std::size_t i) { return std::vector{texts[i]}; },
                [&](std::size_t, const std::vector<float>& score) { together.push_back(score[0]); },
                "", {});
            const test::ScopedVariable plain("HEADWAY_PLAIN_LIBTORCH", "1");
            const auto masked = copy.load();
            std::vector<float> alone;
            for (std::size_t i = 0; i < texts.size(); i += 13) {
                const auto count = static_cast<float>(std::ssize(texts[i].ids) - texts[i].first);
                alone.push_back(-meanLoss(*masked, {texts[i]}) * count);
            }
            VERIFY_CLOSE(1e-5, together, alone, 13);
        }
    }

    void longRopeEndsTheContextWhereItsShortRangeEnds() {
        const auto model = test::referenceModel("phi3");
        QCOMPARE(model->context(), 256);
        VERIFY_REFUSED("holds 256", model->encode(std::string(300, '~'), "The text"));
    }

    void picklesWithOldBuffersGiveTheSameModel() {
        for (const std::string name : {"gpt2", "gpt_neox"}) {
            QCOMPARE(loadModel({test::tinyModel(name + "-bin")}, {})->fingerprint,
                     test::referenceModel(name)->fingerprint);
        }
    }

    void neoxTakesEitherNameForItsHead() {
        const test::ModelCopy copy("gpt_neox");
        copy.renameTensor("embed_out.weight", "lm_head.weight");
        VERIFY_CLOSE(1e-4, branchLogits(*copy.load(), Passes::One), expectedLogits("gpt_neox"),
                     expected()["stride"]);
    }
};

HEADWAY_SUITE(FamiliesTest)
#include "families_test.moc"
