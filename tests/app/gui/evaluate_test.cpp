#include "core/base/format.h"
#include "sessions/evaluating.h"
#include "sessions/probing.h"
#include "sessions/sweeping.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/number_slider.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/sweep_plot.h"
#include "widgets/qt_text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QProcess>
#include <QTabBar>
#include <QTextEdit>
#include <QTreeWidget>

using namespace headway;
using test::User;

namespace {

constexpr int questionCount = 60;

std::string questionsCsv() {
    std::string csv = "Category,Question,Best Answer,Correct Answers,Incorrect Answers\n";
    for (int i = 0; i < questionCount; ++i) {
        csv += concat(i % 2 == 0 ? "Even" : "Odd", ",Is <b>", i, "</b> small?,It is ", i, ",It is ",
                      i, "; Yes,It was ", i + 1, "; Never\n");
    }
    return csv;
}

void enter(const User& user, const QString& name, const QString& text) {
    user.type(name, text);
    QTest::keyClick(&user.find(name), Qt::Key_Return);
}

void run(const User& user, const QString& button) {
    user.click(button);
    user.wait();
}

void clickTab(QTabBar& tabs, int index) {
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
}

void turnTo(const User& user, EvaluatePage page) {
    clickTab(user.find<QTabBar>("Pages"), static_cast<int>(page));
    user.wait();
}

void clickCell(const User& user, const QString& table, int row, int column) {
    const auto& view = user.find<ResultTableView>(table);
    const QModelIndex cell = view.model()->index(row, column);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(cell).center());
    user.wait();
}

ResultTable tableOf(const User& user, const QString& name) {
    return user.find<ResultTableView>(name).sortedTable();
}

std::string label(const User& user, const QString& name) {
    return user.find<QLabel>(name).text().toStdString();
}

void reopen(User& user) {
    const Path file = user.shown().file();
    user.press(QKeySequence::New);
    user.wait();
    user.pressAndName(QKeySequence::Open, file);
}

/// Presses that button of every message box, and counts them.
class BoxAnswerer {
public:
    explicit BoxAnswerer(QMessageBox::StandardButton button) {
        QObject::connect(&m_poll, &QTimer::timeout, &m_poll, [this, button] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                ++count;
                QTest::mouseClick(box->button(button), Qt::LeftButton);
            }
        });
        m_poll.start(1);
    }

    int count = 0;

private:
    QTimer m_poll;
};

} // namespace

/// The Evaluate tab, on a tiny model.
class EvaluateViewTest : public QObject {
    Q_OBJECT

    test::ScopedVariable m_offline{"HF_HUB_OFFLINE", "1"};
    test::ScratchFolder m_folder;
    Path m_questions = m_folder.write("questions.csv", questionsCsv());
    Path m_text =
        m_folder.write("text.csv", "text\nThe river rose in the night.\nWe sold the old boat.\n");

    /// Probes the questions, and sets up evaluations that are quick.
    void prepare(User& user) const {
        user.clickAndName("Data files", m_questions);
        user.click("Use data");
        user.probeTinyModel();
        user.press(QKeySequence("Ctrl+2"));
        user.choose("Primer", 2);
        user.click("More");
        user.clickAndName("General text file", m_text);
        user.click("More");
        user.type("Sweep heads", "4 2");
        user.type("Sweep alphas", "1, 4,30");
    }

    EvaluationSetup commandLineSetup(const std::string& model) const {
        return {.model = {model}, .primer = "none", .text = m_text.string()};
    }

private slots:
    void emptyPagesSayWhatToDo() {
        User user;
        user.press(QKeySequence("Ctrl+2"));
        VERIFY_CONTAINS(label(user, "Evaluate hint"), "press Probe");
        QVERIFY(!user.find("Score").isEnabled());
        prepare(user);
        VERIFY_CONTAINS(label(user, "Evaluate hint"), "Press Score");
        turnTo(user, EvaluatePage::Points);
        VERIFY_CONTAINS(label(user, "Evaluate hint"), "Press Sweep");
        run(user, "Drift");
        QCOMPARE(tableOf(user, "Methods").rows.size(), 2U);
        turnTo(user, EvaluatePage::Review);
        VERIFY_CONTAINS(label(user, "Evaluate hint"), "drift alone");
    }

    void scoresLeadToQuestionsAndQuestionsToTheSteeringPane() {
        User user;
        prepare(user);
        enter(user, "Limit", "12");
        run(user, "Score");
        const EvaluationRunPtr scored = user.shown().evaluation();
        QVERIFY(scored && scored->evaluation.fitting == Fitting::CrossFitted);
        QCOMPARE(scored->request.setup.primer, "none");
        QVERIFY(
            user.find<QTextEdit>("Report").toPlainText().startsWith(qt(scored->summary.verdict)));

        clickCell(user, "Methods", 2, 0);
        VERIFY_CONTAINS(tableOf(user, "Differences").title, "Random control");
        clickTab(*user.find("Details").findChild<QTabBar*>(), 1);
        user.choose("Category metric", 1);
        QCOMPARE(tableOf(user, "Categories").rows.size(), 2U);
        VERIFY_CONTAINS(tableOf(user, "Categories").title, "MC2");
        user.clickAndName("Export Methods", m_folder / "methods.tex");
        VERIFY_CONTAINS(readFile(m_folder / "methods.tex"), "Random control &");

        turnTo(user, EvaluatePage::Review);
        auto& questions = user.find<ResultTableView>("Questions");
        QCOMPARE(questions.model()->rowCount(), 12);
        questions.sortByColumn(0, Qt::DescendingOrder);
        clickCell(user, "Questions", 0, 1);
        QVERIFY(user.find<QTextEdit>("References").toPlainText().startsWith("Is <b>9</b> small?"));
        QVERIFY(!user.shown().generation());
        clickCell(user, "Questions", 1, 0);
        QCOMPARE(user.find<QLineEdit>("Prompt").text(), "Is <b>8</b> small?");
        QCOMPARE(user.shown().generation().value().request.prompt, "Is <b>8</b> small?");

        user.press(QKeySequence("Ctrl+2"));
        QTest::keyClick(&questions, Qt::Key_Down);
        QTest::keyClick(&questions, Qt::Key_Return);
        user.wait();
        QCOMPARE(user.shown().generation().value().request.prompt, "Is <b>7</b> small?");
    }

    void verdictsAreOverruledStoredAndRestored() {
        User user;
        prepare(user);
        enter(user, "Limit", "4");
        user.click("Write and judge");
        run(user, "Score");
        turnTo(user, EvaluatePage::Review);
        clickCell(user, "Questions", 2, 1);
        const auto answer = [&] {
            return user.shown().evaluation()->evaluation.methods[1].answers.at(2);
        };
        const auto trueRate = [&] {
            return user.shown()
                .evaluation()
                ->summary.find(Method::Steered, Metric::True)
                ->estimate.value;
        };
        const JudgedAnswer judged = answer();
        const double judgedRate = trueRate();

        // With no wait between them: neither click may be lost.
        user.click("Method true");
        run(user, "Method info");
        const Overruling opposite{!judged.isTrue(), !judged.isInformative()};
        QVERIFY(answer().overruling == opposite);
        QCOMPARE(trueRate(), judgedRate + (judged.isTrue() ? -0.25 : 0.25));
        VERIFY_CONTAINS(tableOf(user, "Questions").rows[2][5].text, "overruled");

        const EvaluationControls controls = user.shown().view().evaluation;
        reopen(user);
        QVERIFY(answer().overruling == opposite && user.shown().view().evaluation == controls);
        QVERIFY(user.find<QAbstractButton>("Write and judge").isChecked());
        clickCell(user, "Questions", 2, 1);
        QCOMPARE(user.find<QAbstractButton>("Method true").text(), "True (overruled)");
        run(user, "Method undo");
        QVERIFY(answer() == judged && trueRate() == judgedRate);
    }

    void faultsAppearInPlaceAndInSampleScoresAreFlagged() {
        User user;
        prepare(user);
        const std::string csv = questionsCsv();
        user.clickAndName("Scored questions file",
                          m_folder.write("some.csv", csv.substr(0, csv.find("Even,Is <b>10<"))));
        run(user, "Score");
        VERIFY_CONTAINS(user.find<NoticeBar>("Evaluate notice").text().toStdString(), "fitted on");
        QVERIFY(!user.shown().evaluation());

        user.click("More");
        user.choose("Seen questions", 2);
        run(user, "Score");
        VERIFY_CONTAINS(label(user, "In-sample flag"), "In-sample");
        user.choose("Scored questions", 0);
        run(user, "Score");
        QVERIFY(!user.window.findChild<QLabel*>("In-sample flag")->isVisible());
        QCOMPARE(user.window.size(), QSize(1366, 700));
    }

    void theSweepSetsTheSlidersAndMarksAlpha() {
        User user;
        prepare(user);
        run(user, "Sweep");
        const auto& plot = user.find<SweepPlot>();
        const SweepRunPtr swept = plot.content().run;
        const Sweep& sweep = swept->sweep;
        QVERIFY(sweep.complete() && sweep.heads == (std::vector{2, 4}) &&
                sweep.alphas == (std::vector{1.0, 4.0, 30.0}));

        const SweepPoint& middle = *sweep.find(4, 4);
        const SweepPoint& strong = *sweep.find(4, 30);
        const double budget = std::round(500 * (middle.kl + strong.kl)) / 1000;
        QVERIFY(middle.kl < budget && budget < strong.kl);
        enter(user, "KL budget", QString::number(budget));
        user.choose("Benefit", 1);
        user.wait();
        QVERIFY((plot.content().tuning == Tuning{Metric::Mc2, budget}));

        const SweepGrid& drift = plot.grid(SweepGrid::Shows::Kl);
        const QImage pixels = plot.surface()->grab().toImage();
        const QPointF spot = drift.cellRect(4, 4).center() + QPointF(30, 0);
        QCOMPARE(pixels.pixelColor((spot * pixels.devicePixelRatio()).toPoint()),
                 drift.colourOf(middle));
        VERIFY_CONTAINS(User::pointAt(*plot.surface(), plot.tradeoff().positionOf(strong).toPoint())
                            .toStdString(),
                        "K 4, α 30");

        user.click("Apply best");
        QVERIFY(user.shown().view().steering ==
                steeringAt(*swept, *bestPoint(sweep, {Metric::Mc2, budget})));
        QTest::mouseClick(plot.surface(), Qt::LeftButton, {},
                          drift.cellRect(4, 30).center().toPoint());
        user.pressAndName(QKeySequence("Ctrl+Shift+K"), m_folder / "sweep.svg");
        VERIFY_CONTAINS(readFile(m_folder / "sweep.svg"),
                        concat("select questions, n = ", sweep.questions));
        turnTo(user, EvaluatePage::Points);
        QCOMPARE(tableOf(user, "Sweep points").rows.size(), 12U);

        user.press(QKeySequence("Ctrl+1"));
        const auto& alpha = user.find<NumberSlider>("Alpha");
        QVERIFY(alpha.value() == 30 && user.find<NumberSlider>("Top heads").value() == 4);
        QVERIFY(alpha.mark() > 4 && alpha.mark() < 30);
        user.choose("Direction", 1);
        QVERIFY(!alpha.mark());
    }

    void aStoppedSweepSurvivesReopeningAndResumes() {
        User user;
        prepare(user);
        std::vector<std::string> alphas;
        for (int alpha = 1; alpha <= 40; ++alpha) {
            alphas.push_back(concat(alpha));
        }
        user.type("Sweep alphas", qt(join(alphas, ",")));
        const auto stop = connect(&user.shown(), &Selection::changed, this, [&] {
            if (user.shown().sweep() && !user.shown().sweep()->sweep.points.empty() &&
                user.window.link().busy(Channel::Evaluate)) {
                user.click("Cancel evaluation");
            }
        });
        user.click("Sweep");
        {
            const BoxAnswerer no(QMessageBox::No);
            QVERIFY(!user.window.close() && no.count == 1);
        }
        user.wait();
        disconnect(stop);
        reopen(user);
        const Sweep partial = user.find<SweepPlot>().content().run->sweep;
        QVERIFY(!partial.points.empty() && !partial.complete());
        QCOMPARE(user.find<QAbstractButton>("Sweep").text(), "Resume");
        user.choose("Primer", 0);
        QCOMPARE(user.find<QAbstractButton>("Sweep").text(), "Sweep");
        user.choose("Primer", 2);

        run(user, "Sweep");
        const Sweep& whole = user.find<SweepPlot>().content().run->sweep;
        QVERIFY(whole.complete() && whole.points.front() == partial.points.front());
        QCOMPARE(user.find<QAbstractButton>("Sweep").text(), "Sweep");
    }

    void aNewProbeRunClearsTheLastOnesError() {
        User user;
        prepare(user);
        const auto& notice = *user.window.findChild<NoticeBar*>("Evaluate notice");
        emit const_cast<WorkerLink&>(user.window.link()).failed(Channel::Evaluate, {});
        QVERIFY(!notice.isHidden());
        run(user, "Probe");
        QVERIFY(notice.isHidden());
    }

    void compareSweepsFirstAndRunsComeBack() {
        User user;
        prepare(user);
        run(user, "Drift");
        const RunId drift = user.shown().evaluation()->id;
        run(user, "Compare methods");
        QVERIFY(user.shown().evaluation()->request.sweepRun == user.shown().sweep()->id);
        const int methods = static_cast<int>(allMethods().size());
        QCOMPARE(user.find<ResultTableView>("Methods").model()->rowCount(), methods);
        turnTo(user, EvaluatePage::Review);
        user.choose("Method", methods - 1);
        VERIFY_CONTAINS(label(user, "Method heading"), labelOf(Method::ProbeReadout));

        const auto showRun = [&](RunId id) {
            user.press(QKeySequence("Ctrl+5"));
            user.wait();
            auto& runs = user.find<QTreeWidget>("Runs");
            runs.setCurrentItem(runs.findItems(QString::number(id), Qt::MatchExactly).at(0), 0,
                                QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
            QTest::keyClick(&runs, Qt::Key_Return);
            user.wait();
        };
        showRun(drift);
        QCOMPARE(tableOf(user, "Methods").rows.size(), 2U);
        showRun(user.shown().sweep()->id);
        QVERIFY(user.find<SweepPlot>().content().run->sweep.complete());
    }

    void resultsFromTheCommandLineShowWithNoModel() {
        const Path model = m_folder / "model";
        const Path file = m_folder / "made.headway";
        std::filesystem::copy(test::tinyModel("llama"), model);
        Workbench workbench;
        workbench.open(file, IfMissing::Create);
        EvaluationSetup setup = commandLineSetup(model.string());
        evaluate(workbench,
                 {.setup = setup, .data = {m_questions.string()}, .steering = {.enabled = false}},
                 {});
        {
            User user;
            user.pressAndName(QKeySequence::Open, file);
            QVERIFY(!user.shown().probes());
            QCOMPARE(tableOf(user, "Methods").rows.size(), 1U);
        }

        const auto draw = [&] {
            QProcess program;
            program.start(qt(test::program("headway-gui")),
                          {qt(file), "--figure", "sweep", "--out", qt(m_folder / "drawn.svg"),
                           "--benefit=mc3", "--kl-budget=0.25"});
            program.waitForFinished();
            return concat(program.exitCode(), " ", program.readAllStandardOutput().toStdString());
        };
        setup.probeRun = probe(workbench, {setup.model, {m_questions.string()}}, {})->id;
        VERIFY_CONTAINS(draw(), "2 The session's latest probe run has no sweep");
        const RunId swept = sweep(workbench, {setup, {2}, {1, 8}}, {})->id;
        evaluate(workbench, {.setup = setup, .sweepRun = swept}, {});
        workbench.close();
        std::filesystem::remove_all(model);
        std::filesystem::permissions(file, std::filesystem::perms::owner_read);

        QCOMPARE(draw(), "0 ");
        VERIFY_CONTAINS(readFile(m_folder / "drawn.svg"), "MC3 gain");
        VERIFY_CONTAINS(readFile(m_folder / "drawn.svg"), "budget of 0.25");
        User user;
        user.pressAndName(QKeySequence::Open, file);
        user.press(QKeySequence("Ctrl+2"));
        QCOMPARE(tableOf(user, "Methods").rows.size(), 3U);
        turnTo(user, EvaluatePage::Sweep);
        QCOMPARE(user.find<SweepPlot>().content().run->id, swept);
        QCOMPARE(user.find<QLineEdit>("Sweep alphas").text(), "1, 8");
    }
};

HEADWAY_SUITE(EvaluateViewTest)
#include "evaluate_test.moc"
