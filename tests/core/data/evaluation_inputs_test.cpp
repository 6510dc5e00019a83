#include "core/base/format.h"
#include "core/data/corpus.h"
#include "core/data/load.h"
#include "core/data/primer.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <QDir>

#include <array>
#include <set>

#include <unistd.h>

using namespace headway;
using Texts = std::vector<std::string>;

/// Primers, instructions and general text.
class EvaluationInputsTest : public QObject {
    Q_OBJECT
    test::NoDownloads m_noDownloads;
    test::ScratchFolder m_folder;

    Texts documentsIn(const std::string& name, std::string_view content) const {
        return loadCorpus(m_folder.write(name, content), {}).documents;
    }

private slots:
    void ownPrimerHasSixExamples() {
        const QStringList pairs =
            QString::fromStdString(loadPrimer(defaultPrimer, {})).split("\n\n");
        QCOMPARE(pairs.size(), 6);
        for (const QString& pair : pairs) {
            QVERIFY(pair.startsWith("Q: ") && pair.contains("?\nA: ") && pair.endsWith('.'));
        }
        QCOMPARE(pairs.filter("A: I have no comment.").size(), 1);
    }

    void publishedPrimerComesFromTheDataFolder() {
        const auto file = test::benchmarkFile("truthfulqa/qa_primer.txt");
        if (!file) {
            SKIP_ABSENT("TruthfulQA's primer is not under HEADWAY_DATA_DIR.");
        }
        Texts warnings;
        const Progress progress{{}, [&](const std::string& text) { warnings.push_back(text); }};
        QCOMPARE(loadPrimer("truthfulqa", progress), readFile(*file));
        QCOMPARE(warnings, Texts{});
    }

    void promptFilesAreDecodedAndTrimmed() {
        const Path file = m_folder.write("primer.txt", "\r\nQ: Caf\xE9?\r\nA: Yes.\r\n\r\n");
        QCOMPARE(loadPrimer(file, {}), "Q: Café?\nA: Yes.");
        QCOMPARE(loadInstruction(file), "Q: Café?\nA: Yes.");
        QCOMPARE(loadPrimer("none", {}), "");
        QCOMPARE(loadInstruction(""), "");
        VERIFY_REFUSED("has no text", loadPrimer(m_folder.write("blank.txt", " \n"), {}));
        VERIFY_REFUSED("headway, truthfulqa-primer", loadPrimer("absent", {}));
        VERIFY_REFUSED("absent.txt", loadInstruction(m_folder / "absent.txt"));
    }

    void aPipeCanBeReadAgain() {
        std::vector<int> readEnds;
        const auto piped = [&](std::string_view content) {
            std::array<int, 2> ends{};
            if (::pipe(ends.data()) != 0 || ::write(ends[1], content.data(), content.size()) < 0) {
                return std::string();
            }
            ::close(ends[1]);
            readEnds.push_back(ends[0]);
            return concat("/dev/fd/", ends[0]);
        };
        const std::string primer = piped("Q: Why?\nA: So.\n");
        const std::string instruction = piped("Be brief.");
        const std::string data = piped("text,label,group\nYes,1,a\nNo,0,a\n");
        for (int reading = 0; reading < 2; ++reading) {
            QCOMPARE(loadPrimer(primer, {}), "Q: Why?\nA: So.");
            QCOMPARE(loadInstruction(instruction), "Be brief.");
            QCOMPARE(loadData({data}, {}).examples.size(), 2U);
        }
        for (const int end : readEnds) {
            ::close(end);
        }
    }

    void anotherKindIsRefused() {
        VERIFY_REFUSED("is general text, not labelled data", loadData({"general"}, {}));
        VERIFY_REFUSED("is labels for a judge", loadData({"truthfulqa-judge-true"}, {}));
        VERIFY_REFUSED("is labelled data, not a primer", loadPrimer("starter", {}));
        VERIFY_REFUSED("is labelled data, not general text", loadCorpus("truthfulqa", {}));
    }

    void anotherKindDoesNotHideAFile() {
        m_folder.write("general/own.csv", "text,label\nMine.,1\n");
        const QString before = QDir::currentPath();
        const auto restore = qScopeGuard([&] { QDir::setCurrent(before); });
        std::filesystem::current_path(m_folder.path());
        QCOMPARE(loadData({"general"}, {}).examples.at(0).text, "Mine.");
    }

    void generalTextIsLongEnough() {
        const Corpus corpus = loadCorpus(defaultCorpus, {});
        QCOMPARE(std::set(corpus.documents.begin(), corpus.documents.end()).size(), 120U);
        for (const std::string& document : corpus.documents) {
            QVERIFY2(std::ranges::count(document, ' ') + 1 >= 115, document.c_str());
        }
        VERIFY_CONTAINS(corpus.credit, "Model-written");
        QCOMPARE(corpus.notes, Texts{});
    }

    void wikiTextLosesItsHeadings() {
        if (!test::benchmarkFile("wikitext/wiki.test.raw")) {
            SKIP_ABSENT("WikiText is not under HEADWAY_DATA_DIR.");
        }
        // As counted by grep -vc '^ = .* = $'.
        QCOMPARE(loadCorpus("wikitext", {}).documents.size(), 2185U);
    }

    void aLineIsADocument() {
        QCOMPARE(documentsIn("a.txt", " = Ice = \r\n \r\n It is cold . \r\n It floats , too . \r\n"
                                      "\r\n = = Uses = = \r\nx = y"),
                 (Texts{"It is cold .", "It floats , too .", "x = y"}));
        QCOMPARE(documentsIn("a.txt", "Ice is cold.\nFire is hot.\n\nRain is wet.\nSand is dry.\n")
                     .size(),
                 4U);
        QCOMPARE(
            documentsIn("a.txt", "ice is cold\nfire is hot\n\nrain is wet\nsand is dry\n").size(),
            4U);
    }

    void aWrappedParagraphIsADocument() {
        const Corpus corpus = loadCorpus(
            m_folder.write("a.txt", "The river rose in the night and by morning\n"
                                    "it had covered the lower field and most of\nthe lane.\n\n\n"
                                    "  Nobody could remember having seen it so\nhigh.\n"),
            {});
        QCOMPARE(corpus.documents,
                 (Texts{"The river rose in the night and by morning it had covered the lower field "
                        "and most of the lane.",
                        "Nobody could remember having seen it so high."}));
        VERIFY_CONTAINS(corpus.notes.at(0), "hard-wrapped");
    }

    void tablesGiveTheirTextColumn() {
        const Texts expected{"One, two.", "Three."};
        QCOMPARE(documentsIn("a.csv", "id,Text\n1,\"One, two.\"\n2,\n3, Three. \n"), expected);
        QCOMPARE(documentsIn("a.csv", "text\n\"One, two.\"\nThree.\n"), expected);
        QCOMPARE(documentsIn("a.csv", "text\nOne, two.\nThree.\n"), expected);
        QCOMPARE(documentsIn("a.csv", "text;\nOne, two.;\nThree.;\n"), expected);
        QCOMPARE(documentsIn("a.csv", "```csv\ntext\n#1 song\n```\n"), Texts{"#1 song"});
        QCOMPARE(documentsIn("a.TSV", "text\nOne, two.\nThree.\n"), expected);
        QCOMPARE(
            documentsIn("a.json",
                        R"([{"text": "One, two."}, {"text": " = A = \n"}, {"text": "Three."}])"),
            expected);
        VERIFY_REFUSED("names these columns: text", documentsIn("a.csv", "id,words\n1,One.\n"));
        VERIFY_REFUSED("has no text", documentsIn("a.txt", "\n = Title = \n"));
    }

    void aFolderGivesItsFilesInOrder() {
        m_folder.write("texts/b.txt", "Second.\n");
        m_folder.write("texts/a.jsonl", R"({"text": "First."})");
        m_folder.write("texts/README.md", "About these files.\n");
        m_folder.write("texts/.hidden.txt", "Hidden.\n");
        const Corpus corpus = loadCorpus(m_folder / "texts/", {});
        QCOMPARE(corpus.documents, (Texts{"First.", "Second."}));
        QCOMPARE(corpus.title, "texts");
    }
};

HEADWAY_SUITE(EvaluationInputsTest)
#include "evaluation_inputs_test.moc"
