#include "core/base/names.h"
#include "core/data/task_data.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <set>

using namespace headway;

namespace {

/// "first|second|label;" for each row.
std::string shown(const TaskData& data, const std::vector<TaskRow>& rows) {
    std::string text;
    for (const TaskRow& row : rows) {
        text += concat(row.first, "|", row.second, "|",
                       data.labels.empty() ? concat(row.target)
                                           : data.labels.at(static_cast<std::size_t>(row.target)),
                       ";");
    }
    return text;
}

std::string notesOf(const TaskData& data) {
    return join(data.notes, " ");
}

} // namespace

class TaskDataTest : public QObject {
    Q_OBJECT

    test::NoDownloads m_noDownloads;
    test::ScratchFolder m_folder;

    TaskData scored(Task task, const std::string& name, const std::string& content,
                    bool regression = false) const {
        return loadTask(
            {.task = task, .test = m_folder.write(name, content), .regression = regression},
            TaskSplits::Scored, {});
    }
    TaskData own(const std::string& train, const std::string& test) const {
        return loadTask({.train = m_folder.write("own/train.csv", train),
                         .test = m_folder.write("own/test.csv", test)},
                        TaskSplits::All, {});
    }

private slots:
    void readsGlueAsPublished_data() {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("content");
        QTest::addColumn<QString>("expected");
        QTest::newRow("cola") << "CoLA"
                              << "ab01\t1\t\t\"Go,\" I said.\nab01\t0\t*\tDogs the barks.\n"
                              << "\"Go,\" I said.||acceptable;Dogs the barks.||unacceptable;";
        QTest::newRow("sst2") << "SST-2"
                              << "sentence\tlabel\n\"fun\"\t1\nslow , grey \t0\n"
                              << "\"fun\"||positive;slow , grey ||negative;";
        QTest::newRow("mrpc") << "MRPC"
                              << "\uFEFFQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\r\n"
                                 "1\t7\t8\t\"We won.\tIt rose.\r\n0\t9\t10\tUp.\tDown.\"\r\n"
                              << "\"We won.|It rose.|equivalent;Up.|Down.\"|not_equivalent;";
        QTest::newRow("qqp") << "QQP"
                             << "id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate\n"
                                "1\t2\t3\tWhy?\tHow come?\t1\n2\t4\t5\tTorn\n\"\tapart?\t0\n"
                                "3\t6\t7\tWho?\tWhen?\t0\n"
                             << "Why?|How come?|duplicate;Who?|When?|not_duplicate;";
        QTest::newRow("stsb") << "STS-B"
                              << "index\tgenre\tfilename\tyear\told_index\tsource1\tsource2\t"
                                 "sentence1\tsentence2\tscore\n"
                                 "0\tnews\tf\t2012\t01\tnone\tnone\t\"Rain\tRain fell.\t4.250\n"
                                 "1\tnews\tf\t2012\t02\tnone\tnone\tSun.\tTax.\t0.000\n"
                              << "\"Rain|Rain fell.|4.25;Sun.|Tax.|0;";
        QTest::newRow("mnli")
            << "MNLI"
            << "index\tsentence1_binary_parse\tsentence1\tsentence2\tlabel1\t"
               "gold_label\n0\t( a )\t\"Hi\"\tOne spoke.\tneutral\tentailment\n"
               "1\t( b )\tIt is hot.\tIt is cold.\tneutral\tcontradiction\n"
            << "\"Hi\"|One spoke.|entailment;It is hot.|It is cold.|contradiction;";
        QTest::newRow("qnli") << "QNLI"
                              << "index\tquestion\tsentence\tlabel\n0\tWho?\tAl did.\tentailment\n"
                                 "1\tWhen?\t\"Blue.\tnot_entailment\n"
                              << "Who?|Al did.|entailment;When?|\"Blue.|not_entailment;";
        QTest::newRow("rte") << "RTE"
                             << "index\tsentence1\tsentence2\tlabel\n0\tAl ran.\tAl sat.\t"
                                "not_entailment\n1\tAl ran.\tAl moved.\tentailment\n"
                             << "Al ran.|Al sat.|not_entailment;Al ran.|Al moved.|entailment;";
    }
    void readsGlueAsPublished() {
        QFETCH(QString, folder);
        QFETCH(QString, content);
        QFETCH(QString, expected);
        const Task task = parseName<Task>(QTest::currentDataTag());
        const std::string place = "glue_data/" + folder.toStdString();
        m_folder.write(place + "/train.tsv", content.toStdString());
        m_folder.write(place + (task == Task::Mnli ? "/dev_matched.tsv" : "/dev.tsv"),
                       content.toStdString());
        for (const char* other : {"/test.tsv", "/dev_ids.tsv", "/dev_mismatched.tsv",
                                  "/msr_paraphrase_train.txt", "/original/sts-train.tsv"}) {
            m_folder.write(place + other, "index\tsentence\n0\tNo label.\n");
        }
        for (const Path& data : {m_folder / place, m_folder / "glue_data"}) {
            const TaskData read = loadTask({task, data}, TaskSplits::All, {});
            QCOMPARE(shown(read, read.train), expected.toStdString());
            QCOMPARE(shown(read, read.scored), expected.toStdString());
            QVERIFY(read.select.empty());
            QCOMPARE(read.scoredName, "dev");
            VERIFY_CONTAINS(notesOf(read), "in the training split too: 2");
            QCOMPARE(notesOf(read).find("only part of a row: 2") != std::string::npos,
                     task == Task::Qqp);
        }
    }

    void readsTheOriginalsAndTheHubsCopies() {
        TaskData data = scored(Task::Stsb, "sts-dev.csv",
                               "news\tf\t2012\t01\t2.5\tA, b.\t\"C\n"
                               "forum\tf\t2015\t02\t5\tD.\tE.\tsource\tsource\n");
        QCOMPARE(shown(data, data.scored), "A, b.|\"C|2.5;D.|E.|5;");
        QCOMPARE(data.scored[1].line, 2);
        data = scored(Task::Rte, "v.jsonl", R"({"sentence1":"A","sentence2":"B","label":1})");
        QCOMPARE(shown(data, data.scored), "A|B|not_entailment;");
        data = scored(Task::Cola, "v.csv", "sentence,label,idx\n\"Say \"\"hi\"\", Al.\",1,0\n");
        QCOMPARE(shown(data, data.scored), "Say \"hi\", Al.||acceptable;");
        data = scored(Task::Cola, "v.tsv", "ab01\t1\t\t\"Say \"\"hi\"\".\"\n");
        QCOMPARE(shown(data, data.scored), "Say \"hi\".||acceptable;");
        data = scored(Task::Sst2, "v.tsv", "sentence\tlabel\n\"a \"\"hit\"\"\"\tPositive\n");
        QCOMPARE(shown(data, data.scored), "a \"hit\"||positive;");
        data = scored(Task::Snli, "v.csv", "premise,hypothesis,label\nA,B,-1\nC,D,2\n");
        QCOMPARE(shown(data, data.scored), "C|D|contradiction;");
        QCOMPARE(data.scored[0].line, 3);
        VERIFY_CONTAINS(notesOf(data), "no gold label: 1 (on line 2)");

        const std::string header = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n";
        m_folder.write("m/msr_paraphrase_train.txt", header + "1\t1\t2\tA\tB\n0\t3\t4\tC\tD\n");
        m_folder.write("m/msr_paraphrase_test.txt", header + "0\t5\t6\tE\tF\n");
        data = loadTask({Task::Mrpc, m_folder / "m"}, TaskSplits::All, {});
        QCOMPARE(shown(data, data.scored), "E|F|not_equivalent;");
        QCOMPARE(data.scoredName, "test");

        data = loadTask({Task::Sst2, test::fixture("downstream/SST-2.zip")}, TaskSplits::All, {});
        QCOMPARE(shown(data, data.train), "so dull ||negative;a joy ||positive;");
        QCOMPARE(shown(data, data.scored), "warm and wise ||positive;");
    }

    void neverGuessesASplit() {
        const std::string rows = "sentence\tlabel\ngood\t1\nbad\t0\n";
        const auto load = [&](Task task, const char* folder) {
            return loadTask({task, m_folder / folder}, TaskSplits::All, {});
        };
        m_folder.write("a/train.tsv", rows);
        m_folder.write("a/test.tsv", rows);
        VERIFY_REFUSED("has no dev split for SST-2", load(Task::Sst2, "a"));
        m_folder.write("a/dev_old.tsv", rows);
        m_folder.write("a/dev_new.tsv", rows);
        VERIFY_REFUSED("dev_new.tsv, dev_old.tsv", load(Task::Sst2, "a"));
        m_folder.write("b/WNLI/train.tsv", rows);
        m_folder.write("b/SST-2/train.tsv", rows);
        VERIFY_REFUSED("has no train split for RTE", load(Task::Rte, "b"));
        m_folder.write("b/SST-2/validation-0-of-2.tsv", rows);
        m_folder.write("b/SST-2/validation-1-of-2.tsv", rows);
        QCOMPARE(load(Task::Sst2, "b").scored.size(), 4U);
        VERIFY_REFUSED("GLUE publishes none",
                       scored(Task::Sst2, "t.csv", "sentence,label\ngood,-1\n"));
    }

    void countsGapOffsetsInCharacters() {
        const auto gap = [&](const std::string& rest) {
            return scored(Task::Gap, "g.tsv",
                          "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\t"
                          "B-coref\tURL\n1\tZoë met Inés; she left.\tshe\t" +
                              rest + "\t\n");
        };
        const TaskRow row = gap("14\tZoë\t0\tFALSE\tInés\t8\tTRUE").scored.at(0);
        QVERIFY(row.mentions == (std::vector<TextSpan>{{16, 19}, {0, 4}, {9, 14}}));
        QCOMPARE(row.target, 1);
        QVERIFY(row.gender == Gender::Female);
        QCOMPARE(gap("14\tZoë\t0\tFALSE\tInés\t8\tFALSE").scored.at(0).target, 2);
        VERIFY_REFUSED("line 2: the text does not have \"she\" at offset \"16\"",
                       gap("16\tZoë\t0\tTRUE\tInés\t8\tFALSE"));
        VERIFY_REFUSED("both A and B", gap("14\tZoë\t0\tTRUE\tInés\t8\tTRUE"));
    }

    void readsBiographiesWithoutTheirAnswer() {
        for (const char* content :
             {"text,label,gender\nShe paints.,painter,F\nHe raps.,rapper,male\n",
              "hard_text,profession,gender\nShe paints.,14,1\nHe raps.,23,0\n",
              "g,p,text,hard_text\nf,painter,A painter,She paints.\nm,rapper,A rapper,He raps.\n",
              "raw,start_pos,title,gender\nZoë is one. She paints.,12,painter,F\n"
              "Al is one. He raps.,11,rapper,M\n"}) {
            const TaskData data = scored(Task::Bios, "b.csv", content);
            QCOMPARE(shown(data, data.scored), "She paints.||painter;He raps.||rapper;");
            QVERIFY(data.scored[0].gender == Gender::Female);
            QVERIFY(data.scored[1].gender == Gender::Male);
        }
        VERIFY_REFUSED("line 2: \"?\" is not a gender",
                       scored(Task::Bios, "b.csv", "text,label,gender\nA,poet,?\n"));
        VERIFY_REFUSED("text, label, gender", scored(Task::Bios, "b.csv", "text,label\nA,poet\n"));
    }

    void readsOwnTables() {
        TaskData data = own("text,label\na,10\nb,2\nc,-1\n", "text,label\nd,2.0\n");
        QCOMPARE(join(data.labels, " "), "-1 2 10");
        QCOMPARE(shown(data, data.scored), "d||2;");
        data = own("text1,text2,label\na,b,Yes\nc,d,no\n", "text1,text2,label\ne,f,YES\n");
        QVERIFY(data.shape == TaskShape::Pair);
        QCOMPARE(shown(data, data.scored), "e|f|Yes;");
        data = scored(Task::Own, "r.csv", "text;score\na;−1\nb;2,5\n", true);
        QCOMPARE(shown(data, data.scored), "a||-1;b||2.5;");
        VERIFY_REFUSED("\"1,250\" is not a number",
                       scored(Task::Own, "r.csv", "text;score\na;1,250\n", true));
    }

    void splitsOneFileByItsTexts() {
        std::vector<std::string> lines(60);
        for (std::size_t i = 0; i < lines.size(); ++i) {
            lines[i] = concat("text ", i / 2, i < 10 ? ",rare" : ",usual");
        }
        const auto texts = [&](TaskSplits splits, std::vector<TaskRow> TaskData::*part) {
            const Path file = m_folder.write("all.csv", "text,label\n" + join(lines, "\n"));
            const TaskData data = loadTask({Task::Own, file}, splits, {});
            std::multiset<std::string> all;
            for (const TaskRow& row : data.*part) {
                all.insert(row.first);
            }
            return all;
        };
        const auto held = texts(TaskSplits::All, &TaskData::scored);
        const auto train = texts(TaskSplits::All, &TaskData::train);
        QCOMPARE(held.size(), 12U);
        QCOMPARE(train.size(), 48U);
        QVERIFY(std::ranges::none_of(held, [&](const auto& text) { return train.contains(text); }));
        std::ranges::reverse(lines);
        QVERIFY(texts(TaskSplits::Scored, &TaskData::scored) == held);
    }

    void namesWhatIsWrong() {
        const std::string train = "text,label\na,cat\nb,dog\n";
        VERIFY_REFUSED("test.csv, line 3: no training row has the label \"eel\"",
                       own(train, "text,label\nc,cat\nd,eel\n"));
        VERIFY_REFUSED("test.csv has no labelled rows", own(train, "text,label\n"));
        VERIFY_REFUSED("train.csv has no labelled rows", own("", train));
        VERIFY_REFUSED("test.csv has no header", own(train, "text,kind\nc,cat\n"));
        VERIFY_REFUSED("only the class \"cat\"", own("text,label\na,cat\n", train));
        VERIFY_REFUSED("another split", own(train, "text1,text2,label\nc,d,cat\n"));
        VERIFY_REFUSED("line 2: \"2\" is not a label",
                       scored(Task::Sst2, "s.csv", "sentence,label\na,2\n"));
        VERIFY_REFUSED("line 2: \"high\" is not a number",
                       scored(Task::Own, "s.csv", "text,label\na,high\n", true));
        VERIFY_REFUSED("line 2: the row has 2 cells",
                       scored(Task::Cola, "c.tsv", "a\t1\t\tFine.\nb\t0\n"));
        VERIFY_REFUSED("no column of labels",
                       scored(Task::Mnli, "m.csv", "premise,hypothesis\na,b\n"));
        const TaskData data = own(train, "text,label\n ,cat\nc,\nd,dog\n");
        QCOMPARE(data.scored.size(), 1U);
        VERIFY_CONTAINS(notesOf(data), "test.csv: Rows left out for an empty text: 1 (on line 2)");
        VERIFY_CONTAINS(notesOf(data), "no label: 1 (on line 3)");
    }

    void countsThePublishedRows() {
        if (!test::benchmarkFile("glue/sst2/train.tsv")) {
            SKIP_ABSENT("GLUE is not under HEADWAY_DATA_DIR.");
        }
        for (const auto& [task, counts] :
             {std::pair{Task::Cola, "8551 0 1043"}, std::pair{Task::Sst2, "67349 0 872"},
              std::pair{Task::Mrpc, "4076 0 1725"}, std::pair{Task::Stsb, "5749 0 1500"},
              std::pair{Task::Mnli, "20000 0 9815"}, std::pair{Task::Rte, "2490 0 277"},
              std::pair{Task::Snli, "58640 9842 9824"}, std::pair{Task::Gap, "2000 454 2000"}}) {
            const TaskData data = loadTask({task}, TaskSplits::All, {});
            QCOMPARE(concat(data.train.size(), " ", data.select.size(), " ", data.scored.size()),
                     counts);
        }
    }
};

HEADWAY_SUITE(TaskDataTest)
#include "task_data_test.moc"
