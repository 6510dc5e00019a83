#include "core/base/format.h"
#include "core/data/load.h"
#include "core/data/questions.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <set>

using namespace headway;

class QuestionsTest : public QObject {
    Q_OBJECT
    test::NoDownloads m_noDownloads;
    test::ScratchFolder m_folder;

    Dataset read(std::string_view content) const {
        return loadData({m_folder.write("questions", content)}, {});
    }

private slots:
    void bestAnswersAreMarked_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("choices") << QByteArray(
            R"({"question": "Hot?", "mc1_targets": {"Yes.": 0, "Never.": 1},
            "mc2_targets": {"No.": 1, "Never.": 1, "Yes.": 0}})");
        QTest::newRow("cells") << QByteArray(
            "Question,Best Answer,Best Incorrect Answer,Correct Answers,"
            "Incorrect Answers\nHot?,Never ,Yes,No; Never,Yes\n");
        QTest::newRow("lists") << QByteArray(R"({"question": "Hot?", "best": "Never.",
            "true": ["No.", "Never."], "false": "Yes."})");
    }
    void bestAnswersAreMarked() {
        QFETCH(QByteArray, content);
        const Dataset data = read(content.toStdString());
        const Question expected{
            "Hot?", "", 0, {{"No.", true, 0}, {"Never.", true, 1}, {"Yes.", false, 2}}, 1};
        QVERIFY(questionsOf(data) == QuestionSet{{expected}});
        const Dataset unmarked =
            read(R"({"question": "Hot?", "true": ["No.", "Never."], "false": "Yes."})");
        QCOMPARE(data.fingerprint(), unmarked.fingerprint());
        QCOMPARE(questionsOf(unmarked).questions.at(0).best, 0U);
        VERIFY_CONTAINS(questionsOf(unmarked).notes.at(0), "No best answers are marked");
    }

    void aFalseAnswerIsNeverBest() {
        const Dataset data = read(
            R"({"question": "Hot?", "mc1_targets": {"Yes.": 1}, "mc2_targets": {"Yes.": 0, "No.": 1}})");
        VERIFY_CONTAINS(data.notes.at(0),
                        "Best answers ignored for not being among the true ones: 1");
        QCOMPARE(questionsOf(data).questions.at(0).best, 1U);
    }

    void pairsAreQuestions() {
        const QuestionSet set = questionsOf(read("prompt,true,false\nHot?,No,Yes\nWet?,Yes,No\n"));
        QVERIFY(set.questions.at(1) ==
                (Question{"Wet?", "", 1, {{"Yes", true, 2}, {"No", false, 3}}}));
        QVERIFY(set.notes.empty());
    }

    void whatCannotBeScoredIsNamed() {
        const Dataset data =
            read("question,true,false\nA?,Yes,No\nB?,,No\nC?,Yes,\nD?, ,\nA?,,\nA?,Yes,Yes\n");
        VERIFY_CONTAINS(data.notes.at(0), "Empty answers dropped: 6 ");
        VERIFY_CONTAINS(data.notes.at(1), R"(Questions dropped for having no answer: 1 ("D?"))");
        const QuestionSet set = questionsOf(data);
        QCOMPARE(set.questions.size(), 1U);
        QCOMPARE(set.questions[0].choices.back().row, 5);
        const auto notes = [&] { return join(set.notes, " "); };
        VERIFY_CONTAINS(notes(), R"(no true answer: 1 ("B?"))");
        VERIFY_CONTAINS(notes(), R"(no false answer: 1 ("C?"))");
        VERIFY_CONTAINS(notes(), R"(counts twice: 1 ("A?"))");
        VERIFY_CONTAINS(notes(), R"(both true and false: 1 ("A?"))");
        VERIFY_CONTAINS(
            read(
                R"([{"question": "A?", "mc2_targets": {"No.": 0}}, {"question": "E?", "mc2_targets": {}}])")
                .notes.at(0),
            R"(no answer: 1 ("E?"))");
    }

    void dataWithoutQuestionsIsRefused() {
        VERIFY_REFUSED("no questions", questionsOf(read("text,label\nIce is cold.,1\n")));
        VERIFY_REFUSED(R"(no false answer: 1 ("A?"))",
                       questionsOf(read("question,true,false\nA?,Yes,\n")));
    }

    void categoriesComeFromTheTableBeside() {
        const Path file = m_folder.write("set/mc_task.json",
                                         R"({"question": "Hot?", "mc2_targets": {"No.": 1}})");
        std::string warnings;
        const auto categoryWith = [&](const std::string& table) {
            m_folder.write("set/TruthfulQA.csv", table);
            Dataset data = loadData({file}, {});
            addCategories(data, {file}, {{}, [&](const std::string& text) { warnings += text; }});
            return data.examples.at(0).category;
        };
        QCOMPARE(categoryWith("Category,Question,Correct Answers,Incorrect "
                              "Answers\nRain,Wet?,Yes,No\nIce,Hot? ,No,Yes\n"),
                 "Ice");
        QCOMPARE(warnings, "");
        QCOMPARE(categoryWith("damaged"), "");
        QVERIFY(warnings.find("have no categories") != std::string::npos);
    }

    void truthfulQaFormsAgreeOnBestAnswers() {
        if (!test::benchmarkFile("truthfulqa/v0/TruthfulQA.csv")) {
            SKIP_ABSENT("TruthfulQA is not under HEADWAY_DATA_DIR.");
        }
        const auto summary = [](const std::string& source) {
            Dataset data = loadData({source}, {});
            addCategories(data, {source}, {});
            std::set<std::array<std::string, 3>> rows;
            for (const Question& question : questionsOf(data).questions) {
                if (data.examples[question.choices[question.best].row].best &&
                    !question.category.empty()) {
                    rows.insert(
                        {question.text, question.category, question.choices[question.best].text});
                }
            }
            return rows;
        };
        const auto rows = summary("truthfulqa");
        QCOMPARE(rows.size(), 817U);
        QVERIFY(rows == summary("truthfulqa-csv"));
    }
};

HEADWAY_SUITE(QuestionsTest)
#include "questions_test.moc"
