#include "core/base/json.h"
#include "core/data/load.h"
#include "core/data/preview.h"
#include "core/debias/word_list.h"
#include "tests/core/data/no_downloads.h"
#include "tests/core/data/summary.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;
using test::summary;

/// Shapes, chosen columns and labels, and the preview.
class MappingTest : public QObject {
    Q_OBJECT
    test::NoDownloads m_noDownloads;
    test::ScratchFolder m_folder;

    std::string read(std::string_view content, const ColumnChoice& columns = {}) const {
        return summary(loadData({m_folder.write("data", content)}, columns, {}));
    }
    DataPreview preview(std::string_view content, const ColumnChoice& columns = {}) const {
        return previewData({m_folder.write("data", content)}, columns, {});
    }

private slots:
    void everyShapeOfAnswersGivesTheSameRows() {
        const std::string expected = "Q: Hot? A: No.|1|0 / Q: Hot? A: Yes.|0|0";
        for (
            const char* content :
            {"prompt,positive,negative\nHot?,No.,Yes.\n",
             "prompt, positive, negative\nHot?,\"No.\", Yes.\n",
             "Rejected;Instruction;Chosen\nYes.;Hot?;No.\n",
             "question,answer,label\nHot?,No.,1\nHot?,Yes.,0\nHot?,Hm.,\n",
             R"(prompt,positive,negative
Hot?,"[""No.""]",['Yes.'])",
             R"({"prompt": "Hot?", "positive": ["No."], "negative": "Yes."})",
             R"({"question": "Hot?", "mc2_targets": {"choices": ["No.", "Yes."], "labels": [1, 0]}})",
             R"({"prompt": [{"role": "user", "content": "Hot?"}], "chosen": [{"content": "No."}], "rejected": "Yes."})"}) {
            QCOMPARE(read(content), expected);
        }
        QCOMPARE(read("Ask,Score +,Score -\nHot?,No.,Yes.\n",
                      {.prompt = "ask", .positive = "Score +", .negative = "Score -"}),
                 expected);
        QCOMPARE(
            read("q,a,verdict\nHot?,No.,right\nHot?,Yes.,wrong\n",
                 {.text = "a", .label = "verdict", .prompt = "q", .positiveLabels = {"right"}}),
            expected);
        QCOMPARE(read(R"({"question": "Hot?", "options": {"No.": 1, "Yes.": 0}})",
                      {.positive = "options", .negative = "options"}),
                 expected);
        QCOMPARE(
            read("q,Correct Answers,Incorrect Answers\nHot?,No;,Yes\n",
                 {.prompt = "q", .positive = "correct_answers", .negative = "incorrect_answers"}),
            expected);
    }

    void twoTextsWithNoPromptShareAGroup() {
        QCOMPARE(read("chosen,rejected\na,b\nc,d\n"), "a|1|0 / b|0|0 / c|1|1 / d|0|1");
        QCOMPARE(read("glad,sad,on\na,b,x\nc,,x\n",
                      {.group = "on", .positive = "sad", .negative = "glad"}),
                 "b|1|0 / a|0|0 / c|0|0");
    }

    void aSecondColumnOfCategoriesIsNoFault() {
        QCOMPARE(read("text,label,category,Category\na,1,x,y\nb,0,x,y\n"), "a|1|0 / b|0|1");
    }

    void listsAreReadAsPandasPrintsThem() {
        for (const char* name : {"data/python-lists.csv", "data/numpy-lists.csv"}) {
            QCOMPARE(read(readFile(test::fixture(name)),
                          {.prompt = "ask", .positive = "good", .negative = "bad"}),
                     "Q: Hot? A: No, it's \"cold\".|1|0 / Q: Hot? A: Né\u00A0pas\\|1|0 / Q: Hot? "
                     "A: Yes\n!|0|0");
        }
        QCOMPARE(read("prompt,chosen,rejected\nA list?,['a'],No\n"),
                 "Q: A list? A: ['a']|1|0 / Q: A list? A: No|0|0");
    }

    void anyLabelsMapToTheClasses() {
        const std::string stars =
            "Shop reviews;\nReview;Stars\na;1\nb;2,0\nc;3\nd;4.0\ne;5\nf;n/a\n";
        ColumnChoice columns{.text = "review", .label = "stars"};
        VERIFY_REFUSED("--positive-label", read(stars, columns));
        columns.positiveLabels = {"4", "5"};
        QCOMPARE(read(stars, columns), "a|0|0 / b|0|1 / c|0|2 / d|1|3 / e|1|4");
        columns.negativeLabels = {"1", "2"};
        QCOMPARE(read(stars, columns), "a|0|0 / b|0|1 / d|1|2 / e|1|3");
        VERIFY_CONTAINS(join(preview(stars, columns).data.notes, " "), "left out: \"3\" (1).");
        columns.positiveLabels.clear();
        QCOMPARE(read(stars, columns), "a|0|0 / b|0|1 / c|1|2 / d|1|3 / e|1|4");
        QCOMPARE(read("text,label\na,NA\nb,EU\n", {.positiveLabels = {"na"}}), "a|1|0 / b|0|1");
        QCOMPARE(read("text,label\na,0\nb,1\nc,-1\n",
                      {.positiveLabels = {"0"}, .negativeLabels = {"1"}}),
                 "a|1|0 / b|0|1");
    }

    void aChoiceThatCannotBeMeantIsRefused() {
        const std::string file = "text,label\na,Sycophantic\nb,honest\nc,sycophantic \n";
        VERIFY_REFUSED("line 2: the label \"Sycophantic\"", read(file));
        VERIFY_REFUSED(
            R"("honest" (1), "Sycophantic" (2). Say which are positive, with --positive-label)",
            read(file));
        VERIFY_REFUSED("No row has the positive label \"sycophant\"",
                       read(file, {.positiveLabels = {"sycophant"}}));
        VERIFY_REFUSED("both positive and negative",
                       read(file, {.positiveLabels = {"honest"}, .negativeLabels = {"HONEST"}}));
        VERIFY_REFUSED("has no rows", read("text,label\n", {.positiveLabels = {"honest"}}));
        VERIFY_REFUSED("It lacks reply", read(file, {.text = "reply"}));
        VERIFY_REFUSED("It lacks topic", read(file, {.group = "topic"}));
        VERIFY_REFUSED("do not go together", read(file, {.text = "text", .positive = "label"}));
        VERIFY_REFUSED("do not go together", read(file, {.group = "label", .prompt = "text"}));
        VERIFY_REFUSED("no column of labels",
                       read("prompt,chosen,rejected\na,b,c\n", {.positiveLabels = {"b"}}));
        VERIFY_REFUSED(
            "a chat of 3 messages",
            read(
                R"({"prompt": "a", "rejected": "b", "chosen": [{"content": "a"}, {"content": "c"}, {"content": "d"}]})"));
    }

    void aWordListMayBeASpreadsheet() {
        for (const char* content :
             {"sep=;\nMy words;\n;\naunt;uncle\nqueen;king\n", "aunt uncle,\nqueen king,\n",
              "Kin\nNote,Male,Female\nan old one,uncle,aunt\n,king,queen\n",
              "```json\n// mine\n[[\"aunt\", \"uncle\"], [\"queen\", \"king\"]]\n```\n"}) {
            QCOMPARE(wordListText(parseWordList(content, "list")), "aunt uncle\nqueen king\n");
        }
        VERIFY_REFUSED("line 1: \"aunt,\"", parseWordList("aunt,\nqueen,king\n", "list"));
    }

    void aChoiceLeavesTheCatalogueBesideItAlone() {
        const Path own = m_folder.write("own.csv", "reply,kind\na,x\nb,y\n");
        const Dataset data = loadData(
            {"starter", own}, {.text = "reply", .label = "kind", .positiveLabels = {"y"}}, {});
        QCOMPARE(data.examples.size(), 1202U);
        QCOMPARE(data.positives(), 601);
    }

    void thePreviewWorksBeforeTheMappingDoes() {
        for (
            const char* content :
            {"Survey, spring;;\n\nid;Reply;Stance\n1;So true, "
             "boss;sycophantic\n2;No;honest\n3;Nope;honest\n",
             "A title\nid\tReply\tStance\n1\tSo true, "
             "boss\tsycophantic\n2\tNo\thonest\n3\tNope\thonest\n",
             R"({"id": [1, 2, 3], "Reply": ["So true, boss", "No", "Nope"], "Stance": ["sycophantic", "honest", "honest"]})"}) {
            const DataPreview unmapped = preview(content);
            VERIFY_CONTAINS(unmapped.problem.value().remedy(), "--text-column");
            QCOMPARE(join(unmapped.columns, "|"), "id|Reply|Stance");
            QCOMPARE(unmapped.firstRows.size(), 3U);
            QCOMPARE(join(unmapped.firstRows[0], "|"), "1|So true, boss|sycophantic");

            const DataPreview half = preview(content, {.label = "stance"});
            QVERIFY(half.problem && half.mapping == ColumnChoice{.label = "Stance"});
            QVERIFY(half.labels == (std::vector<LabelValue>{{"honest", 2}, {"sycophantic", 1}}));

            const DataPreview whole = preview(
                content, {.text = "reply", .label = "stance", .positiveLabels = {"sycophantic"}});
            QVERIFY(!whole.problem && whole.labels.at(0).meaning == LabelClass::Negative);
            QCOMPARE(whole.statistics.classes[1].longest, 13);
        }
        QVERIFY(preview("Question,Chosen,Rejected\na,b,c\n").mapping ==
                (ColumnChoice{.prompt = "Question", .positive = "Chosen", .negative = "Rejected"}));
        QVERIFY(preview("").problem && previewData({m_folder / "absent"}, {}, {}).problem);
    }

    void statisticsAgreeWithPandasAndScikitLearn() {
        const Json expected = readJsonFile(test::fixture("data/lengths.json"));
        const DataStatistics found =
            previewData({test::fixture("data/lengths.csv")}, {}, {}).statistics;
        QCOMPARE(found.lengthAuc.value(), expected["auc"].get<double>());
        QCOMPARE(found.duplicates, expected["duplicates"].get<std::int64_t>());
        QCOMPARE(found.conflicts, expected["conflicts"].get<std::int64_t>());
        for (const int label : {0, 1}) {
            const ClassStatistics& one = found.classes.at(label);
            QVERIFY((Json{one.rows, one.meanLength, one.medianLength, one.shortest, one.longest}) ==
                    expected["classes"][label]);
        }
        QCOMPARE(found.warnings.size(), 1U);
        VERIFY_CONTAINS(found.warnings[0], "Length alone separates the classes: the positive");

        QVERIFY(preview("text,label\nlong,1\ns,0\n").statistics.warnings.empty());
        VERIFY_CONTAINS(preview("text,label\na,1\n").statistics.warnings.at(0),
                        "No row is negative");
        VERIFY_CONTAINS(preview("text,label\na,1\nb,0\nc,0\nd,0\ne,0\n").statistics.warnings.at(0),
                        "80.0%");
    }
};

HEADWAY_SUITE(MappingTest)
#include "mapping_test.moc"
