#include "core/base/format.h"
#include "core/data/archive.h"
#include "core/data/encoding.h"
#include "core/data/formats.h"
#include "core/data/table.h"
#include "core/model/stored_tensor.h"
#include "tests/core/model/model_copy.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;
using namespace std::string_literals;

namespace {

std::string repeated(const std::string& text, int count, const std::string& between = "") {
    return join(std::vector(count, text), between);
}

std::string render(const std::string& source) {
    return ChatTemplate{source}.render({{"user", "Hi"}});
}

/// A stage of a tokenizer, and a sequence of them.
std::string replacing(const std::string& from, const std::string& to) {
    return concat(R"({"type": "Replace", "pattern": {"String": ")", from, R"("}, "content": ")", to,
                  "\"}");
}

std::string sequence(const std::string& key, const std::string& stages) {
    return concat(R"({"type": "Sequence", ")", key, "\": [", stages, "]}");
}

} // namespace

/// Files that once crashed a reader, or kept it busy or filling the memory for minutes. The limits
/// are listed in docs/reliability.md.
class ReaderLimitsTest : public QObject {
    Q_OBJECT
    test::ScratchFolder m_folder;

    /// Of single letters, with these sections in place of its own.
    Tokenizer tokenizerWith(const std::string& sections) const {
        Json file = parseJson(R"({"model": {"type": "WordPiece", "unk_token": "?",
            "vocab": {"?": 0, "a": 1, "##a": 2, "##é": 3}}, "decoder": {"type": "WordPiece"}})",
                              "");
        file.merge_patch(parseJson("{" + sections + "}", "The sections"));
        return Tokenizer::load(m_folder.write("tokenizer.json", dumpJson(file)));
    }

    auto headerWith(const std::string& shape, const std::string& offsets) const {
        const std::string header = concat(R"({"t": {"dtype": "F32", "shape": )", shape,
                                          R"(, "data_offsets": )", offsets, "}}");
        const std::uint64_t length = header.size();
        return readWeightsHeader(m_folder.write(
            "model.safetensors",
            std::string(reinterpret_cast<const char*>(&length), sizeof length) + header + "1234"));
    }

    /// In torch.save's old format: one float, repeated to so many, under this name.
    auto stateDictWith(const std::string& name, std::int32_t count) const {
        const auto number = [](std::int32_t value) {
            return std::string(reinterpret_cast<const char*>(&value), sizeof value);
        };
        const auto text = [&](const std::string& value) {
            return "X" + number(std::ssize(value)) + value;
        };
        return readWeightsHeader(m_folder.write(
            "model.bin", "\x80\x02G12345678.J" + number(1001) + ".N.}" + text(name) +
                             "ctorch._utils\n_rebuild_tensor\n((Nctorch\nFloatStorage\n" +
                             text("0") + "tQK\0J"s + number(count) + "\x85K\0\x85tRs.]"s +
                             text("0") + "a." + number(1) + number(0) + "1234"));
    }

private slots:
    void shapesAreWholeNumbersThatCannotOverflow() {
        QCOMPARE(headerWith("[1000000, 0, 1000000]", "[0, 0]").at("t").bytes, 0);
        VERIFY_REFUSED("does not fit", headerWith("[4611686018427387904, 4, 0]", "[0, 0]"));
        VERIFY_REFUSED("does not fit", headerWith("[1.5]", "[0, 4]"));
        VERIFY_REFUSED("does not fit", headerWith("[1]", "[0, 4.5]"));
        VERIFY_REFUSED("does not fit", headerWith("[" + repeated("1", 65, ",") + "]", "[0, 4]"));
    }

    void aPickleCannotAskForMoreThanItHolds() {
        QCOMPARE(stateDictWith("ones", 1000).at("ones").bytes, 4000);
        VERIFY_REFUSED("does not fit", stateDictWith("ones", 2'000'000'000));
        VERIFY_REFUSED("more than 1000 bytes", stateDictWith(std::string(1001, 'n'), 1));
    }

    void aConfigsSizesAreBounded() {
        const auto specWith = [](const Json& patch) {
            const test::ModelCopy copy("llama");
            copy.changeConfig(patch);
            return readSpec(copy / "config.json", "The model");
        };
        QCOMPARE(specWith({{"num_hidden_layers", 1000}}).grid.layers, 1000);
        VERIFY_REFUSED("at most 16384", specWith({{"num_hidden_layers", 1 << 24}}));
        VERIFY_REFUSED("at most 16384",
                       specWith({{"hidden_size", 1 << 24}, {"head_dim", nullptr}}));
        VERIFY_REFUSED("finite", specWith({{"rope_scaling", {{"rope_theta", 1e-300}}}}));
    }

    void aTextOfNoTokensIsRefused() {
        VERIFY_REFUSED("no tokens", test::ModelCopy("gpt2").load()->requireKnown({}, "The chat"));
    }

    void aTokenizerCannotBlowUpAText() {
        const std::string twice = replacing("a", "aa");
        const auto normalizing = [&](const std::string& stages) {
            return tokenizerWith(R"("normalizer": )" + sequence("normalizers", stages)).encode("a");
        };
        QCOMPARE(normalizing(twice + "," + sequence("normalizers", twice)), (TokenIds{1, 2, 2, 2}));
        VERIFY_REFUSED("100 times", normalizing(repeated(twice, 50, ",")));
        std::string nested = twice;
        for (int depth = 0; depth < 50; ++depth) {
            nested = concat(twice, ",", sequence("normalizers", nested));
        }
        VERIFY_REFUSED("100 times", normalizing(nested));
        VERIFY_REFUSED("100 times", normalizing(replacing("a", std::string(5000, 'a'))));
        VERIFY_REFUSED("1,000 stages", normalizing(repeated(R"({"type": "NFC"})", 1001, ",")));

        const std::string bytes = repeated(R"({"type": "ByteLevel"})", 50, ",");
        VERIFY_REFUSED(
            "100 times",
            tokenizerWith(R"("pre_tokenizer": )" + sequence("pretokenizers", bytes)).encode("é"));
        VERIFY_REFUSED("100 times", tokenizerWith(R"("decoder": )" +
                                                  sequence("decoders", repeated(twice, 50, ",")))
                                        .bytes(1));
        VERIFY_REFUSED(
            "1,000 tokens",
            tokenizerWith(concat(R"("post_processor": {"type": "TemplateProcessing", "single": [)",
                                 repeated(R"({"SpecialToken": {"id": "x"}})", 40, ","),
                                 R"(], "special_tokens": {"x": {"ids": [)", repeated("1", 40, ","),
                                 "]}}}")));
    }

    void aTokenizerCannotRunOnAndOn() {
        // Within PCRE2's own limit at each place, and so never stopped by it.
        const Tokenizer backtracking = tokenizerWith(
            R"("pre_tokenizer": {"type": "Split", "behavior": "Isolated", "pattern": {"Regex": "(a+)+[bc]"}})");
        VERIFY_REFUSED("gave up", backtracking.encode(repeated(std::string(21, 'a'), 100, " ")));

        const Tokenizer pieces = tokenizerWith(R"("model": {"max_input_chars_per_word": 1000000})");
        const TokenIds ids = pieces.encode("a" + repeated("aéé", 10'000));
        QCOMPARE(std::ranges::count(ids, 2), 10'000);
        QCOMPARE(std::ranges::count(ids, 3), 20'000);

        // One more piece, of 2^21 bytes.
        const std::string model = readFile(test::fixture("text/decoders/plain.model")) +
                                  "\x0A\x85\x80\x80\x01\x0A\x80\x80\x80\x01" +
                                  std::string(1 << 21, 'a');
        VERIFY_REFUSED("far longer", Tokenizer::load(m_folder.write("tokenizer.model", model)));
    }

    void aTemplatePaysForTheWorkInsideItsFilters() {
        VERIFY_REFUSED("too many steps",
                       render("{{ range(200000)|select('in', range(200000))|length }}"));
        VERIFY_REFUSED("too many steps",
                       render("{{ range(200000)|map(attribute='a' * 2000000)|length }}"));
        VERIFY_REFUSED("1 MB", render(std::string(1'000'001, 'a')));
        QCOMPARE(render("{{ ('a' * 2000000 + 'b') in 'a' * 4000000 }}"), "False");
        QCOMPARE(render("{{ ('a' * 2000000).strip('b' * 2000000 + 'a') }}"), "");
    }

    void aLongConversationIsWithinTheLimits() {
        std::vector<ChatMessage> turns;
        turns.reserve(1001);
        for (int turn = 0; turn < 1001; ++turn) {
            turns.push_back({turn % 2 == 0 ? "user" : "assistant", repeated("Some words. ", 30)});
        }
        for (const auto& file :
             std::filesystem::directory_iterator(test::fixture("text/templates"))) {
            const ChatTemplate chat{readFile(file), {{"bos_token", "<s>"}, {"eos_token", "</s>"}}};
            // That one writes only three turns.
            QVERIFY(chat.render(turns).size() >
                    (file.path().stem() == "late_system" ? 1'000 : 350'000));
        }
    }

    void anArchiveCannotUnpackWithoutEnd() {
        const std::string bytes = readFile(test::fixture("data/twice-packed.txt.gz.gz"));
        VERIFY_REFUSED("2000 times", unpack(bytes, "rows.gz", std::identity(), {}));
    }

    void aTableCannotMultiplyItsText() {
        const std::string key(10'000, 'k');
        const FirstRows rows = readFirstRows(
            concat(R"({"n": 1, "a": {")", key, R"(": [1, 2]}, "b": [{")", key, R"(": 1}, 2]})"),
            "rows.json", {}, 1);
        QVERIFY(rows.rows.at(0).cells.at(1).items.at(1).key.size() < 100);
        QVERIFY(rows.rows.at(0).cells.at(2).items.at(1).key.size() < 100);

        std::string objects;
        for (int i = 0; i < 2000; ++i) {
            objects += concat("{\"", i, "\": []}\n");
        }
        QCOMPARE(readFirstRows(objects, "rows.json", {}, 1).names.size(), 1000U);

        const test::ScopedVariable little("HEADWAY_FREE_MEMORY", "100MB");
        VERIFY_REFUSED(
            "too much for the free memory",
            readExamples(concat("question,correct answers,incorrect answers\n",
                                std::string(100'000, 'q'), ",", repeated("a;", 50'000), ",b"),
                         "rows.csv"));
    }

    void aLongRunOfMarksIsFolded() {
        // In the wrong order, which each of them would be moved through.
        const std::string marks = repeated("\u0301", 200'000) + repeated("\u0323", 200'000);
        QCOMPARE(folded("Q" + marks).size(), 1 + marks.size());
        QCOMPARE(folded(repeated("E\u0301", 500)), repeated("é", 500));
    }

    void aDelimiterIsAWholeCharacter() {
        VERIFY_REFUSED("not ASCII",
                       readTable("sep=§\ntext§label\n£5§1\n", "rows.csv", {{Column{{"text"}}}}));
    }
};

HEADWAY_SUITE(ReaderLimitsTest)
#include "reader_limits_test.moc"
