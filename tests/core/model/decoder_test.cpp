#include "core/base/json.h"
#include "core/base/random.h"
#include "core/model/capture.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace headway;

namespace {

PassResult readWhole(const LanguageModel& model, const TokenIds& ids) {
    return captureText(model.decoder, ids, nullptr, 0, {});
}

} // namespace

class DecoderTest : public QObject {
    Q_OBJECT
private slots:
    void agreesWithTransformers_data() {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"gpt2", "llama", "llama-tied", "llama-1", "mistral", "qwen2", "qwen3", "gemma2",
              "phi3", "gpt_neox", "real-gpt2", "real-smollm2", "real-pythia"}) {
            QTest::newRow(name) << name;
        }
    }
    // The heads are the input of the output projection; in "llama" its output has another width.
    void agreesWithTransformers() {
        QFETCH(QString, name);
        const std::string stem = test::fixture("models/" + name.toStdString()).string();
        std::shared_ptr<const LanguageModel> model;
        FETCH_OR_SKIP(model = test::referenceModel(name.toStdString()));
        const Json expected = readJsonFile(stem + ".json");
        const auto arrays = test::readArrays(stem + ".safetensors");

        const TokenIds ids = model->encode(expected["text"], "The text");
        QCOMPARE(ids, expected["ids"].get<TokenIds>());
        const PassResult result = readWhole(*model, ids);
        VERIFY_CLOSE(1e-4, result.logits.values, arrays.at("logits").values,
                     expected["logit_stride"]);
        // In Pythia's late layers, transformers' own two ways to attend differ by 1.2e-3.
        VERIFY_CLOSE(name == "real-pythia" ? 2e-3 : 1e-4, result.heads.values,
                     arrays.at("heads").values, expected["head_stride"]);
    }

    void textLongerThanOnePassAgrees() {
        TokenIds ids;
        for (int i = 0; i < 600; ++i) {
            ids.push_back(7 * i % 400);
        }
        QVERIFY(std::ssize(ids) > tokensPerPass);
        const auto expected = test::readArrays(test::fixture("models/llama.safetensors"));
        VERIFY_CLOSE(1e-4, readWhole(*test::referenceModel("llama"), ids).logits.row(599),
                     expected.at("long_logits").values);

        // Two long runs, of which the second also attends to the first.
        KvCache cache;
        std::vector<PassToken> tokens;
        for (const TokenId id : ids) {
            tokens.push_back({id, cache.add(tokens.empty() ? noSlot : tokens.back().slot)});
        }
        tokens.back().readLogits = true;
        const auto model = test::referenceModel("llama");
        model->decoder.forward(cache, std::span(tokens).first(200));
        VERIFY_CLOSE(1e-4,
                     model->decoder.forward(cache, std::span(tokens).subspan(200)).logits.values,
                     expected.at("long_logits").values);
    }

    void oldTensorNamesGiveTheSameModel() {
        QCOMPARE(loadModel({test::tinyModel("gpt2-old-names")}, {})->fingerprint,
                 test::referenceModel("gpt2")->fingerprint);
    }

    // What a GPU runs.
    void plainLibtorchAgreesWithTheFastPath() {
        const TokenIds ids{0, 17, 250, 33, 91};
        for (const char* name : {"gpt2", "llama"}) {
            const Array fast = readWhole(*test::referenceModel(name), ids).logits;
            const test::ScopedVariable plain("HEADWAY_PLAIN_LIBTORCH", "1");
            const Array slow = readWhole(*loadModel({test::tinyModel(name)}, {}), ids).logits;
            QVERIFY(slow != fast);
            VERIFY_CLOSE(1e-5, slow.values, fast.values);
        }
    }

    // Where the panel kernel does not serve, this is the path that every other test takes.
    void oneDnnAgreesWithTransformers() {
        const test::ScopedVariable library("HEADWAY_ONEDNN", "1");
        const Json expected = readJsonFile(test::fixture("models/llama.json"));
        VERIFY_CLOSE(
            1e-4,
            readWhole(*loadModel({test::tinyModel("llama")}, {}), expected["ids"]).logits.values,
            test::readArrays(test::fixture("models/llama.safetensors"))["logits"].values);
    }

    void bfloat16IsCloseButNotEqual() {
        const TokenIds ids{0, 17, 250, 33, 91};
        const std::string name = "llama-tied"; // It is stored in float32.
        const auto model = loadModel({test::tinyModel(name), "", {Precision::BFloat16}}, {});
        const double error =
            test::relativeError(readWhole(*model, ids).logits.values,
                                readWhole(*test::referenceModel(name), ids).logits.values);
        QVERIFY2(error > 1e-4 && error < 0.05, qPrintable(QString::number(error)));
    }

    void oneShiftedPassEqualsDecodingStepByStep() {
        const auto model = test::referenceModel("llama");
        const Array shift = test::readArrays(test::fixture("models/llama.safetensors")).at("shift");
        TokenIds ids;
        for (int i = 0; i < 48; ++i) {
            ids.push_back(11 * i % 400);
        }
        constexpr int from = 5;
        const Array whole = captureText(model->decoder, ids, &shift, from, {}).logits;
        const Array plain = readWhole(*model, ids).logits;

        KvCache cache;
        Slot slot = noSlot;
        for (int t = 0; t < std::ssize(ids); ++t) {
            slot = cache.add(slot);
            const PassToken token{ids[t], slot, t >= from ? &shift : nullptr, false, true};
            VERIFY_CLOSE(1e-4, model->decoder.forward(cache, {&token, 1}).logits.values,
                         whole.row(t));
            QCOMPARE(test::relativeError(whole.row(t), plain.row(t)) > 1e-2, t >= from);
        }
    }

    void sharedPrefixesEqualOneTextAtATime_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("gpt2") << "gpt2";
        QTest::newRow("llama") << "llama";
    }
    // Texts that repeat, contain or branch from each other, over several passes.
    void sharedPrefixesEqualOneTextAtATime() {
        QFETCH(QString, name);
        const auto model = test::referenceModel(name.toStdString());
        Random random(1, "texts");
        std::vector<TokenIds> texts{{5}};
        while (texts.size() < 300) {
            TokenIds text = texts[random.below(texts.size())];
            text.resize(random.below(text.size() + 1));
            for (auto extra = random.below(14); extra > 0 || text.empty();
                 extra -= extra > 0 ? 1 : 0) {
                text.push_back(static_cast<TokenId>(random.below(400)));
            }
            texts.push_back(text);
        }
        int passes = 0;
        std::int64_t computed = 0;
        const Array together = captureLastTokens(model->decoder, texts, "", {[&](const auto& step) {
                                                     ++passes;
                                                     computed = step.total;
                                                 }});
        QVERIFY(passes >= 3);

        const int width = model->grid().width;
        std::int64_t tokens = 0;
        for (std::size_t row = 0; row < texts.size(); ++row) {
            std::vector<float> gathered;
            for (int head = 0; head < model->grid().count(); ++head) {
                const auto part = together.row(head).subspan(row * width, width);
                gathered.insert(gathered.end(), part.begin(), part.end());
            }
            const Array alone = readWhole(*model, texts[row]).heads;
            VERIFY_CLOSE(1e-4, gathered, alone.row(alone.shape[0] - 1));
            tokens += std::ssize(texts[row]);
        }
        QVERIFY(computed < tokens * 3 / 4);
    }
};

HEADWAY_SUITE(DecoderTest)
#include "decoder_test.moc"
