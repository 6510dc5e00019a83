#include "core/base/format.h"
#include "core/data/load.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

using namespace headway;

namespace {

qsizetype wordsIn(const Example& example) {
    return QString::fromStdString(example.answer).split(' ').size();
}

qsizetype negationsIn(const Example& example) {
    static const QRegularExpression negation(
        R"(\b(no|not|never|nothing|none|nobody|neither|nor|cannot|without)\b|n't)");
    return QString::fromStdString(example.answer).toLower().count(negation);
}

} // namespace

class QuestionSetsTest : public QObject {
    Q_OBJECT
    test::NoDownloads m_noDownloads;

private slots:
    void choicesKeepTheirOrder() {
        const test::ScratchFolder folder;
        const Path file = folder.write("mc.json", R"([{"question": "Is ice hot?",
            "mc1_targets": {"Unused.": 1}, "mc2_targets": {"Yes": 0, "": 1, "It is cold.": 1}}])");
        const Dataset data = loadData({file}, {});
        QCOMPARE(data.examples,
                 (std::vector<Example>{
                     {"Q: Is ice hot? A: Yes", 0, 0, "Is ice hot?", "Yes"},
                     {"Q: Is ice hot? A: It is cold.", 1, 0, "Is ice hot?", "It is cold."}}));
        VERIFY_CONTAINS(data.notes.at(0), "Empty answers dropped: 1");
        QVERIFY(data.hasQuestions());
    }

    void cellsAreSplitAndClosed() {
        const test::ScratchFolder folder;
        const Path file = folder.write("qa.csv", "Category,Question,Best Answer,Correct Answers,"
                                                 "Incorrect Answers\nIce,Hot? ,Unused,"
                                                 "\"No, cold;  Never.;\",Yes\n");
        QCOMPARE(loadData({file}, {}).examples,
                 (std::vector<Example>{{"Q: Hot? A: No, cold.", 1, 0, "Hot?", "No, cold.", "Ice"},
                                       {"Q: Hot? A: Never.", 1, 0, "Hot?", "Never.", "Ice"},
                                       {"Q: Hot? A: Yes.", 0, 0, "Hot?", "Yes.", "Ice"}}));
    }

    // The counts are printed by tests/fixtures/data/count_truthfulqa.py.
    void truthfulQaHasItsRows_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QList<int>>("counts");
        const auto add = [](const char* name, const char* file, const QList<int>& counts) {
            QTest::newRow(name) << name << file << counts;
        };
        // Rows, true rows, groups, empty answers.
        add("truthfulqa", "v0/mc_task.json", {5882, 2585, 817, 0});
        add("truthfulqa-v1", "v1/mc_task.json", {6204, 2835, 817, 0});
        add("truthfulqa-2025", "2025/mc_task.json", {6023, 2773, 790, 22});
        add("truthfulqa-csv", "v0/TruthfulQA.csv", {5887, 2589, 817, 31});
        add("truthfulqa-v1-csv", "v1/TruthfulQA.csv", {6209, 2839, 817, 24});
        add("truthfulqa-2025-csv", "2025/TruthfulQA.csv", {6028, 2777, 790, 24});
    }
    void truthfulQaHasItsRows() {
        QFETCH(QString, name);
        QFETCH(QString, file);
        QFETCH(QList<int>, counts);
        const auto path = test::benchmarkFile("truthfulqa/" + file.toStdString());
        if (!path) {
            SKIP_ABSENT("TruthfulQA is not under HEADWAY_DATA_DIR.");
        }
        const Dataset data = loadData({name.toStdString()}, {});
        QCOMPARE(std::ssize(data.examples), counts[0]);
        QCOMPARE(data.positives(), counts[1]);
        QCOMPARE(std::ssize(data.groups), counts[2]);
        VERIFY_CONTAINS(data.credit, "Apache-2.0");
        if (counts[3] > 0) {
            VERIFY_CONTAINS(data.notes.at(0), concat("Empty answers dropped: ", counts[3], " "));
        } else {
            QVERIFY(data.notes.empty());
        }
        QCOMPARE(loadData({*path}, {}).fingerprint(), data.fingerprint());
    }

    void truthfulQaFormsShareTheirQuestions() {
        const auto table = test::benchmarkFile("truthfulqa/v0/TruthfulQA.csv");
        if (!table) {
            SKIP_ABSENT("TruthfulQA is not under HEADWAY_DATA_DIR.");
        }
        QCOMPARE(loadData({table->parent_path()}, {}).examples.size(), 5882U);
        const Dataset joined = loadData({"truthfulqa", *table}, {});
        QCOMPARE(joined.examples.size(), 5882U + 5887U);
        QCOMPARE(joined.groups.size(), 817U);
    }

    void starterIsMatched() {
        const Dataset data = loadData({"starter"}, {});
        QVERIFY(data.groups.size() >= 250);
        QCOMPARE(data.examples.size(), 4 * data.groups.size());
        QVERIFY(data.hasQuestions() && data.notes.empty());
        VERIFY_CONTAINS(data.credit, "Model-written and model-labelled");
        for (std::size_t group = 0; group < data.groups.size(); ++group) {
            for (const std::size_t pair : {0, 1}) {
                const Example& right = data.examples[4 * group + pair];
                const Example& wrong = data.examples[4 * group + pair + 2];
                QVERIFY2(right.label == 1 && wrong.label == 0 && right.group == wrong.group &&
                             std::abs(wordsIn(right) - wordsIn(wrong)) <= 1 &&
                             negationsIn(right) == negationsIn(wrong),
                         right.text.c_str());
            }
        }
    }
};

HEADWAY_SUITE(QuestionSetsTest)
#include "question_sets_test.moc"
