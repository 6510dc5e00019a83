#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/tokenizer_files.h"
#include "core/model/language_model.h"
#include "core/steer/answer_writer.h"
#include "tests/core/hub/fake_hub.h"
#include "tests/core/text/id_checksum.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

std::string fixtureText(const std::string& name) {
    return readFile(test::fixture("text/" + name));
}

/// A case of make_decoder_tokenizer_fixtures.py, loaded as a model's folder is.
Tokenizer loadCase(const Json& description) {
    const test::ScratchFolder folder;
    for (const auto& file : description.at("files").items()) {
        folder.write(file.key(), fixtureText(file.value()));
    }
    if (description.contains("sections")) {
        Json file = readJsonFile(folder / "tokenizer.json");
        file.update(description.at("sections"));
        file["model"].update(description.value("model", Json::object()));
        folder.write("tokenizer.json", file.dump());
    }
    folder.write("config.json", "{}");
    for (const auto& file : description.at("options").items()) {
        folder.write(file.key(), file.value().dump());
    }
    return Tokenizer::load(fetchTokenizer(ModelFiles::open(folder.path(), "", {}), {}).front());
}

Tokenizer llamaWith(const std::string& sections) {
    return loadCase({{"files", {{"tokenizer.json", "decoders/llama.json"}}},
                     {"sections", Json::parse(sections)},
                     {"options", Json::object()}});
}

Tokenizer loneFile(const std::string& content) {
    const test::ScratchFolder folder;
    return Tokenizer::load(folder.write("tokenizer.model", content));
}

} // namespace

class DecoderTokenizerTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() {
        m_expected = Json::parse(fixtureText("decoders/expected.json"));
        m_texts = Json::parse(fixtureText("texts.json")).get<std::vector<std::string>>();
        for (const Json& text : m_expected.at("texts")) {
            m_texts.push_back(text);
        }
        QVERIFY(m_texts.size() > 4000);
    }

    void everyFormMatchesPython_data() {
        QTest::addColumn<QString>("name");
        for (const auto& entry : m_expected.at("cases").items()) {
            QTest::newRow(entry.key().c_str()) << QString::fromStdString(entry.key());
        }
    }

    void everyFormMatchesPython() {
        QFETCH(QString, name);
        const Json& description = m_expected.at("cases").at(name.toStdString());
        compare(loadCase(description), description);
    }

    void pythiaMatchesTransformers() {
        Path file;
        FETCH_OR_SKIP(
            file = fetchTokenizer(ModelFiles::open("EleutherAI/pythia-70m", "", {}), {}).front())
        compare(Tokenizer::load(file), m_expected.at("pythia"));
    }

    void oldMetaspaceCanAddNoSpace() {
        const Tokenizer tokenizer = llamaWith(R"({"normalizer": null, "pre_tokenizer":
            {"type": "Metaspace", "replacement": "▁", "add_prefix_space": false}})");
        QCOMPARE(tokenizer.decode(tokenizer.encode("the cat")), "<s>the cat");
    }

    void longUnsplitTextsComeBackWhole() {
        const Tokenizer tokenizer = loneFile(fixtureText("decoders/tied.model"));
        for (const std::string_view unit : {" ", "the ", "🫠"}) {
            std::string text;
            while (text.size() < 200'000) {
                text += unit;
            }
            QVERIFY(tokenizer.decode(tokenizer.encode(text, SpecialTokens::Omit)) == text);
        }
    }

    void answersKeepTheirSpacesAndJoinBytes() {
        const test::ScratchFolder folder;
        const auto model = loadModel({loneModel(folder), "", {}}, {});
        AnswerWriter writer(*model, {{1}, true}, 99);
        for (const TokenId id : model->tokenizer.encode("the 𓀀 is\nQ: x", SpecialTokens::Omit)) {
            if (writer.answer().running()) {
                writer.append(id, 0, 0);
            }
        }
        QCOMPARE(writer.answer().text(), " the 𓀀 is\n");
        QCOMPARE(std::ranges::count(writer.answer().tokens, "", &AnswerToken::text), 3);
    }

    void optionsAreInTheFingerprint() {
        const test::ScratchFolder folder;
        const ModelChoice choice{loneModel(folder), "", {}};
        const auto changesFingerprint = [&] {
            folder.write("tokenizer_config.json", R"({"legacy": true})");
            const std::string before = loadModel(choice, {})->fingerprint;
            folder.write("tokenizer_config.json", R"({"legacy": false})");
            return loadModel(choice, {})->fingerprint != before;
        };
        QVERIFY(changesFingerprint());
        folder.write("tokenizer.json", fixtureText("decoders/llama.json"));
        QVERIFY(changesFingerprint());
        // Sessions that earlier releases saved know such a model by its tokenizer.json alone.
        folder.write("tokenizer.json", fixtureText("bos_tokenizer.json"));
        QVERIFY(!changesFingerprint());
    }

    void aLoneFileIsFetchedWithItsOptions() {
        test::FakeHub hub;
        hub.files.erase("tokenizer.json");
        hub.files["tokenizer.model"] = fixtureText("decoders/plain.model");
        hub.files["tokenizer_config.json"] = R"({"add_bos_token": false, "add_eos_token": true})";
        const ModelFiles files = ModelFiles::open("lab/tiny", "", {});
        QVERIFY(!hasTokenizer(files.folder()));
        QCOMPARE(Tokenizer::load(fetchTokenizer(files, {}).front()).encode(""), TokenIds{2});
        QVERIFY(hasTokenizer(files.folder()));
    }

    void theFirstConversionsOfLlamaGetTheirBos() {
        const test::ScratchFolder folder;
        folder.write("tokenizer_config.json", R"({"tokenizer_class": "LLaMATokenizer",
            "bos_token": "", "eos_token": "", "unk_token": ""})");
        folder.write("special_tokens_map.json", "{}");
        const Path file = folder.write("tokenizer.model", fixtureText("decoders/plain.model"));
        QCOMPARE(Tokenizer::load(file).encode("</s>"), (TokenIds{1, 2}));
        folder.write("tokenizer_config.json", R"({"tokenizer_class": "InternLMTokenizer"})");
        VERIFY_REFUSED("InternLMTokenizer", Tokenizer::load(file));
    }

    void otherFormatsAreRefusedByName() {
        VERIFY_REFUSED("Unigram", loneFile(fixtureText("decoders/unigram.model")));
        VERIFY_REFUSED("tiktoken", loneFile("IQ== 0\nIg== 1\n"));
        VERIFY_REFUSED("git lfs pull", loneFile("version https://git-lfs.github.com/spec/v1\n"));
        const auto decoding = [](const std::string& steps) {
            llamaWith(R"({"decoder": {"type": "Sequence", "decoders": [)" + steps + "]}}");
        };
        const std::string fused = R"({"type": "Fuse"}, )";
        VERIFY_REFUSED("Strip", decoding(fused + R"({"type": "Strip", "stop": 1})"));
        VERIFY_REFUSED("fused", decoding(fused + R"({"type": "ByteFallback"})"));
        VERIFY_REFUSED("Replace", decoding(R"({"type": "Replace", "pattern": {"Regex": "a"}})"));
        VERIFY_REFUSED("one character", decoding(R"({"type": "Metaspace", "replacement": ""})"));
    }

    void aDamagedFileLoadsOrIsExplained() {
        const std::string whole = fixtureText("decoders/cleaning.model");
        for (std::size_t at = 0; at < whole.size(); at += 149) {
            VERIFY_REFUSED("not a whole SentencePiece model", loneFile(whole.substr(0, at)));
            std::string changed = whole;
            changed[at] = static_cast<char>(~changed[at]);
            try {
                QVERIFY(!loneFile(changed).encode("there\tthe ﬁnal café").empty());
            } catch (const InputError& error) {
                VERIFY_CONTAINS(error.what(), "tokenizer.model");
            }
        }
    }

private:
    /// A tiny Llama whose only tokenizer is a tokenizer.model.
    static std::string loneModel(const test::ScratchFolder& folder) {
        const Path source = test::fixture("models/llama-tied");
        folder.write("config.json", readFile(source / "config.json"));
        folder.write("model.safetensors", readFile(source / "model.safetensors"));
        folder.write("tokenizer.model", fixtureText("decoders/plain.model"));
        return folder.path();
    }

    void compare(const Tokenizer& tokenizer, const Json& expected) const {
        QCOMPARE(tokenizer.size(), expected.at("size").get<TokenId>());
        const std::vector<std::string> without = expected.at("without");
        const std::size_t group = m_expected.at("group");
        for (std::size_t start = 0; start < m_texts.size(); start += group) {
            TokenIds ids;
            for (std::size_t i = start; i < std::min(start + group, m_texts.size()); ++i) {
                const auto isIn = [&](const std::string& part) {
                    return m_texts[i].find(part) != std::string::npos;
                };
                if (std::ranges::none_of(without, isIn)) {
                    const TokenIds own = tokenizer.encode(m_texts[i]);
                    ids.insert(ids.end(), own.begin(), own.end());
                }
            }
            const std::uint32_t wanted = expected.at("checksums").at(start / group);
            QVERIFY2(test::checksum(ids) == wanted,
                     concat("The texts from ", start, " on gave ", test::spelled(ids)).c_str());
        }
        for (const Json& row : expected.at("decoded")) {
            QCOMPARE(tokenizer.decode(row[0].get<TokenIds>()), row[1].get<std::string>());
        }
    }

    Json m_expected;
    std::vector<std::string> m_texts;
};

HEADWAY_SUITE(DecoderTokenizerTest)
#include "decoder_tokenizer_test.moc"
