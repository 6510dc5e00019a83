#include "core/base/json.h"
#include "core/model/encoder_model.h"
#include "core/model/encoder_readings.h"
#include "core/model/panel_product.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace headway;

namespace {

EncoderModelPtr load(const std::string& name, Precision precision = Precision::Float32) {
    static const std::map<std::string, std::string> real{
        {"real-bert", "google-bert/bert-base-uncased"},
        {"real-roberta", "FacebookAI/roberta-base"},
        {"real-distilbert", "distilbert/distilbert-base-uncased"},
        {"real-sentence", "sentence-transformers/all-MiniLM-L6-v2"}};
    return loadEncoder(
        {real.contains(name) ? real.at(name) : test::tinyModel(name), "", {precision}}, {});
}

EncoderResult readWhole(const EncoderModel& model, const TokenIds& ids) {
    std::vector<int> layers(model.spec().grid.layers);
    std::iota(layers.begin(), layers.end(), 0);
    return model.encoder.forward(
        {&ids, 1}, {.heads = true, .logits = model.encoder.hasMaskedHead(), .layers = layers});
}

/// A copy of a tiny model with one option of its config.json changed.
std::string changedCopy(const test::ScratchFolder& scratch, const std::string& name,
                        const Json& change) {
    std::filesystem::copy(test::tinyModel(name), scratch.path());
    Json config = readJsonFile(scratch / "config.json");
    config.update(change);
    scratch.write("config.json", dumpJson(config));
    return scratch.path().string();
}

const std::vector<TokenIds> mixedTexts{
    {2, 90, 91, 92, 3}, {2, 40, 3}, {2, 93, 94, 95, 3}, {2, 40, 3}, {2, 7, 8, 9, 10, 3}};

} // namespace

class EncoderTest : public QObject {
    Q_OBJECT
private slots:
    void agreesWithTransformers_data() {
        QTest::addColumn<QString>("name");
        for (const QString name : {"bert", "roberta", "distilbert", "sentence"}) {
            QTest::newRow(qPrintable(name)) << name;
            QTest::newRow(qPrintable("real-" + name)) << "real-" + name;
        }
    }
    void agreesWithTransformers() {
        QFETCH(QString, name);
        const std::string stem = test::fixture("encoders/" + name.toStdString()).string();
        EncoderModelPtr model;
        FETCH_OR_SKIP(model = load(name.toStdString()));
        const Json expected = readJsonFile(stem + ".json");
        const auto arrays = test::readArrays(stem + ".safetensors");

        const TokenIds ids = model->encode(expected["text"], "The text");
        QCOMPARE(ids, expected["ids"].get<TokenIds>());
        const EncoderResult result = readWhole(*model, ids);
        VERIFY_CLOSE(1e-4, result.heads.values, arrays.at("heads").values, expected["stride"]);
        VERIFY_CLOSE(1e-4, result.states.values, arrays.at("states").values, expected["stride"]);
        QCOMPARE(model->encoder.hasMaskedHead(), arrays.contains("logits"));
        if (arrays.contains("logits")) {
            VERIFY_CLOSE(1e-4, result.logits.values, arrays.at("logits").values,
                         expected["logit_stride"]);
        }
    }

    void otherPathsAndPrecisionsAgree() {
        const TokenIds ids = readJsonFile(test::fixture("encoders/distilbert.json"))["ids"];
        const Array expected =
            test::readArrays(test::fixture("encoders/distilbert.safetensors"))["logits"];
        const auto logits = [&](Precision precision) {
            return readWhole(*load("distilbert", precision), ids).logits.values;
        };
        VERIFY_CLOSE(5e-2, logits(Precision::BFloat16), expected.values);
        if (hasAvx2()) {
            VERIFY_CLOSE(1e-3, logits(Precision::Int16), expected.values);
            QVERIFY(logits(Precision::Int16) != logits(Precision::Float32));
            VERIFY_CLOSE(5e-2, logits(Precision::Int8), expected.values);
        }
        const test::ScopedVariable plain("HEADWAY_PLAIN_LIBTORCH", "1");
        VERIFY_CLOSE(1e-4, logits(Precision::Float32), expected.values);
    }

    void packedTextsDoNotSeeEachOther() {
        const auto model = load("bert");
        const Array states = meanStates(model->encoder, mixedTexts, {1, 0}, "", {});
        const Array heads = meanHeads(model->encoder, mixedTexts, "", {});
        for (std::int64_t text = 0; text < std::ssize(mixedTexts); ++text) {
            const EncoderResult alone = readWhole(*model, mixedTexts[text]);
            const auto length = std::ssize(mixedTexts[text]);
            std::vector<float> state(48);
            std::vector<float> head(6);
            for (std::int64_t t = 0; t < length; ++t) {
                for (int i = 0; i < 48; ++i) {
                    state[i] += alone.states.row(t)[(i + 24) % 48] / static_cast<float>(length);
                }
                for (int i = 0; i < 6; ++i) {
                    head[i] += alone.heads.row(t)[7 * 6 + i] / static_cast<float>(length);
                }
            }
            VERIFY_CLOSE(1e-5, states.row(text), state);
            VERIFY_CLOSE(1e-5, heads.row(7).subspan(text * 6, 6), head);
        }
    }

    void maskedScoresAreTheLogitsSoftmax() {
        const auto model = load("roberta");
        std::vector<MaskedQuery> queries;
        std::vector<float> expected;
        // More than one pass, with texts that repeat.
        for (int i = 0; i < 400; ++i) {
            TokenIds ids = mixedTexts[i % mixedTexts.size()];
            ids.back() = 10 + i / 2;
            queries.push_back({ids, i % 3, 499 - i});
            const Array logits = readWhole(*model, ids).logits;
            double sum = 0;
            for (const float logit : logits.row(i % 3)) {
                sum += std::exp(logit);
            }
            expected.push_back(logits.row(i % 3)[499 - i] - static_cast<float>(std::log(sum)));
        }
        VERIFY_CLOSE(1e-5, scoreMasked(model->encoder, queries, "", {}), expected);
    }

    void aModelBlendedWithItselfIsItself() {
        const auto model = load("bert");
        VERIFY_CLOSE(
            1e-6, readWhole(*blendEncoders(*model, *model, 0.3, {}), mixedTexts[0]).states.values,
            readWhole(*model, mixedTexts[0]).states.values);
        VERIFY_REFUSED("cannot be blended", blendEncoders(*model, *load("sentence"), 0.5, {}));
    }

    void theWrongKindOfModelIsNamed() {
        VERIFY_REFUSED("is an encoder", loadModel({test::tinyModel("bert")}, {}));
        VERIFY_REFUSED("is a decoder", load("gpt2"));
        VERIFY_REFUSED("no masked-LM head, which StereoSet needs",
                       load("sentence")->requireMaskedHead("StereoSet"));
        VERIFY_REFUSED("holds 128", load("roberta")->encode(std::string(600, '#'), "The text"));
    }

    void anotherFamilysTokenizerIsRefused() {
        for (const auto& [weights, words] : {std::pair("bert", "roberta"), {"roberta", "bert"}}) {
            const test::ScratchFolder scratch;
            std::filesystem::copy(test::tinyModel(weights), scratch.path());
            scratch.write("tokenizer.json", readFile(test::tinyModel(words) + "/tokenizer.json"));
            VERIFY_REFUSED("pads with token", loadEncoder({scratch.path().string()}, {}));
        }
    }

    void badConfigurationsAreRefused_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("message");
        QTest::newRow("small table") << R"({"vocab_size": 300})"
                                     << "has 500 tokens, but its weights are for 300";
        QTest::newRow("large table") << R"({"vocab_size": 30522})"
                                     << "are for 30522";
        QTest::newRow("cut tokenizer") << R"({"vocab_size": 700})"
                                       << "are for 700";
        QTest::newRow("positions") << R"({"position_embedding_type": "relative_key"})"
                                   << "relative_key";
        QTest::newRow("decoder") << R"({"is_decoder": true})"
                                 << "is_decoder";
        QTest::newRow("dropout") << R"({"hidden_dropout_prob": 1})"
                                 << "hidden_dropout_prob";
    }
    void badConfigurationsAreRefused() {
        QFETCH(QString, change);
        QFETCH(QString, message);
        const test::ScratchFolder scratch;
        const std::string folder = changedCopy(scratch, "bert", Json::parse(change.toStdString()));
        VERIFY_REFUSED(message.toStdString(), loadEncoder({folder}, {}));
    }
};

HEADWAY_SUITE(EncoderTest)
#include "encoder_test.moc"
