#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/model_files.h"
#include "core/text/tokenizer.h"
#include "tests/core/text/id_checksum.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

#include <future>

using namespace headway;
using test::checksum;
using test::spelled;

namespace {

Json readFixture(const std::string& name) {
    return readJsonFile(test::fixture("text/" + name + ".json"));
}

Tokenizer small(const std::string& name) {
    return Tokenizer::load(test::fixture("text/" + name + "_tokenizer.json"));
}

/// A small tokenizer with a JSON merge patch applied.
Tokenizer patched(const std::string& patch) {
    Json file = readFixture("bos_tokenizer");
    file.merge_patch(Json::parse(patch));
    const test::ScratchFolder folder;
    return Tokenizer::load(folder.write("tokenizer.json", file.dump()));
}

Tokenizer splittingAt(const std::string& regex) {
    return patched(concat(R"({"pre_tokenizer": {"type": "Split", "behavior": "Isolated", )",
                          R"("pattern": {"Regex": )", Json(regex).dump(), "}}}"));
}

} // namespace

class TokenizerTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() {
        m_texts = readFixture("texts").get<std::vector<std::string>>();
        QVERIFY(m_texts.size() >= 4000);
    }

    void hubTokenizersMatchPython_data() {
        QTest::addColumn<QString>("model");
        QTest::newRow("gpt2") << "openai-community/gpt2";
        QTest::newRow("smollm2") << "HuggingFaceTB/SmolLM2-135M-Instruct";
        QTest::newRow("bert") << "google-bert/bert-base-uncased";
        QTest::newRow("roberta") << "FacebookAI/roberta-base";
    }

    void hubTokenizersMatchPython() {
        QFETCH(QString, model);
        Path file;
        FETCH_OR_SKIP(file =
                          ModelFiles::open(model.toStdString(), "", {}).fetch("tokenizer.json", {}))
        compareWithPython(Tokenizer::load(file), QTest::currentDataTag());
    }

    void awkwardOptionsMatchPython_data() {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"bos", "added", "digits", "merging", "patterns", "uncased", "cased"}) {
            QTest::newRow(name) << name;
        }
    }

    void awkwardOptionsMatchPython() {
        QFETCH(QString, name);
        compareWithPython(small(name.toStdString()), name.toStdString());
    }

    void vocabularyFilesMatchPython_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("old_bert") << "vocab.txt";
        QTest::newRow("old_roberta") << "vocab.json";
        QTest::newRow("old_gpt2") << "vocab.json";
    }

    void vocabularyFilesMatchPython() {
        QFETCH(QString, file);
        const std::string name = QTest::currentDataTag();
        compareWithPython(Tokenizer::load(test::fixture("text/" + name) / file.toStdString()),
                          name);
    }

    void aVocabularyFromWindowsReadsAlike() {
        const test::ScratchFolder folder;
        const Tokenizer tokenizer = Tokenizer::load(folder.write(
            "vocab.txt", "\uFEFF[PAD]\r\n[UNK]\r\n[CLS]\r\n[SEP]\r\n[MASK]\r\nplay \r\n##ing"));
        QCOMPARE(tokenizer.encode("[PAD] Playing x"), (TokenIds{2, 0, 5, 6, 1, 3}));
        QCOMPARE(tokenizer.bytes(5) + tokenizer.bytes(6), " playing");
    }

    void blankLinesAtTheEndMoveNoAddedToken() {
        const test::ScratchFolder folder;
        const Path words = folder.write("vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n\n \n");
        QCOMPARE(Tokenizer::load(words).size(), 5);
        for (const TokenId first : {5, 6}) {
            folder.write("added_tokens.json", Json{{"one", first}, {"two", first + 1}}.dump());
            QCOMPARE(Tokenizer::load(words).encode("one two"), (TokenIds{2, first, first + 1, 3}));
        }
    }

    void faultyVocabulariesAreExplained() {
        const test::ScratchFolder folder;
        const auto load = [&](std::string_view words) {
            Tokenizer::load(folder.write("vocab.txt", words));
        };
        VERIFY_REFUSED("lacks the special token [CLS]", load("[UNK]\n[SEP]\n"));
        VERIFY_REFUSED("\"[UNK]\", which is not in the vocabulary", load("[CLS]\n[SEP]\n"));
        VERIFY_REFUSED("not UTF-8", load("caf\xE9\n"));
        folder.write("merges.txt", "");
        VERIFY_REFUSED("merges.txt is empty", Tokenizer::load(folder.write("vocab.json", "{}")));
        folder.write("config.json", R"({"tokenizer_class": "BertweetTokenizer"})");
        VERIFY_REFUSED("BertweetTokenizer", load("[UNK]\n[CLS]\n[SEP]\n"));
    }

    void specialTokensCanBeOmitted() {
        const Tokenizer tokenizer = small("added");
        QCOMPARE(tokenizer.decode(tokenizer.encode("hi")), "<s> hi</s></s>");
        QCOMPARE(tokenizer.decode(tokenizer.encode("hi", SpecialTokens::Omit)), " hi");
    }

    void tokensAreLookedUpBothWays() {
        const Tokenizer tokenizer = small("added");
        QCOMPARE(tokenizer.find("</s>").value_or(-1), 1);
        QCOMPARE(tokenizer.bytes(tokenizer.find("Ġ").value_or(-1)), " ");
        QCOMPARE(tokenizer.bytes(tokenizer.find("CAFÉ").value_or(-1)), "CAFÉ");
        QVERIFY(!tokenizer.find("no such token"));
        QCOMPARE(tokenizer.bytes(tokenizer.size()), "");
        QCOMPARE(tokenizer.bytes(-1), "");
    }

    void longRunsComeBackWhole() {
        const Tokenizer tokenizer = small("bos");
        for (const std::string_view unit : {" ", "\n", " \n", "the", "7", "!", "東", "<s"}) {
            std::string text;
            while (text.size() < 200'000) {
                text += unit;
            }
            text += "x";
            QVERIFY(tokenizer.decode(tokenizer.encode(text, SpecialTokens::Omit)) == text);
        }
    }

    void threadsShareOneTokenizer() {
        const Tokenizer tokenizer = small("bos");
        const auto encodeAll = [&] { return tokenizer.encode(join(m_texts, "</s>")); };
        auto first = std::async(std::launch::async, encodeAll);
        auto second = std::async(std::launch::async, encodeAll);
        const TokenIds expected = encodeAll();
        QVERIFY(first.get() == expected);
        QVERIFY(second.get() == expected);
    }

    void textMustBeUtf8() {
        const Tokenizer tokenizer = small("bos");
        for (const char* text : {"caf\xE9", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
            VERIFY_REFUSED("UTF-8", tokenizer.encode(text));
        }
    }

    void unimplementedPartsAreRefusedByName() {
        VERIFY_REFUSED("WordLevel", patched(R"({"model": {"type": "WordLevel"}})"));
        VERIFY_REFUSED("Unigram",
                       patched(R"({"model": {"type": null, "merges": null, "vocab": []}})"));
        VERIFY_REFUSED("dropout", patched(R"({"model": {"dropout": 0.1}})"));
        VERIFY_REFUSED("end_of_word_suffix", patched(R"({"model": {"end_of_word_suffix": "_"}})"));
        VERIFY_REFUSED("Precompiled", patched(R"({"normalizer": {"type": "Precompiled"}})"));
        VERIFY_REFUSED(
            "UnicodeScripts",
            patched(R"({"pre_tokenizer": {"pretokenizers": [{"type": "UnicodeScripts"}]}})"));
        VERIFY_REFUSED("Novel", patched(R"({"post_processor": {"type": "Novel"}})"));
        VERIFY_REFUSED("CTC", patched(R"({"decoder": {"type": "CTC"}})"));
        VERIFY_REFUSED("\\h", splittingAt("\\h+"));
        VERIFY_REFUSED("&&", splittingAt("[a-z&&b]"));
        VERIFY_REFUSED("}+", splittingAt("\\p{N}{1,3}+"));
    }

    void faultyFilesNameThePlace() {
        VERIFY_REFUSED("\"model\" is missing", patched(R"({"model": null})"));
        VERIFY_REFUSED("the content is not an object", patched("[]"));
        VERIFY_REFUSED("\"vocab.a\" is not a token id",
                       patched(R"({"model": {"vocab": {"a": -1}}})"));
        VERIFY_REFUSED("not in the vocabulary", patched(R"({"model": {"merges": ["a nope"]}})"));
        VERIFY_REFUSED("\"merges.0\" is not a pair", patched(R"({"model": {"merges": [["a"]]}})"));
        VERIFY_REFUSED("\"added_tokens\" is not a list", patched(R"({"added_tokens": 3})"));
        VERIFY_REFUSED("regular expression", splittingAt("(a"));
        VERIFY_REFUSED("regular expression", splittingAt("\\p{L"));
    }

private:
    void compareWithPython(const Tokenizer& tokenizer, const std::string& name) const {
        const Json expected = readFixture(name + "_expected");
        QCOMPARE(tokenizer.size(), expected.at("size").get<TokenId>());
        for (std::size_t i = 0; i < m_texts.size(); ++i) {
            const TokenIds ids = tokenizer.encode(m_texts[i]);
            QVERIFY2(expected.contains("ids")
                         ? ids == expected.at("ids").at(i).get<TokenIds>()
                         : checksum(ids) == expected.at("checksums").at(i).get<std::uint32_t>(),
                     report(i, ids).c_str());
        }
        for (const Json& row : expected.value("texts", Json::array())) {
            QCOMPARE(spelled(tokenizer.encode(row[0].get<std::string>())),
                     spelled(row[1].get<TokenIds>()));
        }
        for (const Json& row : expected.at("decoded")) {
            QCOMPARE(tokenizer.decode(row[0].get<TokenIds>()), row[1].get<std::string>());
        }
    }

    std::string report(std::size_t text, const TokenIds& ids) const {
        return concat(Json(m_texts[text]).dump(-1, ' ', true), " gave ", spelled(ids));
    }

    std::vector<std::string> m_texts;
};

HEADWAY_SUITE(TokenizerTest)
#include "tokenizer_test.moc"
