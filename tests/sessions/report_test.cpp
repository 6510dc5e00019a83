#include "sessions/report/report.h"

#include "core/base/format.h"
#include "sessions/auditing.h"
#include "sessions/request_json.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"
#include "tests/sessions/small_audit.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <QXmlStreamReader>
#include <SQLiteCpp/Database.h>

#include <set>

using namespace headway;

namespace {

/// A report, as a strict parser reads it.
struct Page {
    explicit Page(Workbench& workbench) {
        const test::ScratchFolder folder;
        figures = writeReport(
            gatherReport(workbench, {}), [](const FigureContent&) { return "<?xml?><svg></svg>"; },
            folder / "r.html");
        html = readFile(folder / "r.html");
        QXmlStreamReader reader(QByteArray::fromStdString(html));
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::Characters) {
                text += reader.text().toString().toStdString();
            } else if (reader.isStartElement()) {
                elements.insert(reader.name().toString().toStdString());
            }
        }
        if (reader.hasError()) {
            throw std::runtime_error(reader.errorString().toStdString());
        }
    }

    qsizetype count(const char* part) const { return QString::fromStdString(text).count(part); }

    int figures = 0;
    std::string html;
    std::string text;
    std::set<std::string> elements;
};

Answer answerOf(const std::string& text) {
    return {{{1, text}}, StopReason::EndOfText};
}

void record(Workbench& workbench, const GenerateRequest& request, const std::string& baseline,
            const std::string& steered) {
    RunRecorder recorder(workbench.session(), RunKind::Generate);
    recorder.record().request = toJsonText(request);
    recorder.finish(RunStatus::Finished, request.prompt, [&](Database& database, RunId id) {
        storeGeneration(database, id, {.answers = {answerOf(baseline), answerOf(steered)}});
    });
}

} // namespace

class ReportTest : public QObject {
    Q_OBJECT

    test::ScratchFolder m_folder;
    Workbench m_workbench;

    void openCopy(const std::string& name) {
        m_workbench.close();
        m_workbench.open(m_folder.write(name, readFile(test::fixture("sessions/" + name))),
                         IfMissing::Refuse);
    }

private slots:
    void itHoldsEveryKindOfResultWithNoModel() {
        openCopy("format2.headway");
        const Page steering(m_workbench);
        QCOMPARE(steering.figures, 3);
        for (const char* part :
             {"L2H3", "53.3% [", "Control: words only", "Why is the sky blue?", "α 5, 2 heads",
              "Sweep on 8 select questions", "Run 5: Drift", "model.revision 0123456789abcdef",
              "model fingerprint", "Data credits", "model-labelled", "Caveats"}) {
            QVERIFY2(steering.count(part) > 0, part);
        }
        QCOMPARE(steering.count("cannot be read"), 0);

        openCopy("format3.headway");
        const Page debiasing(m_workbench);
        for (const char* part :
             {"Mean total loss", "78.33 [47.47, 100.00]", "n = 60 words",
              "Run 4: Training (failed)", "Starter pairs: ", "gender as binary"}) {
            QVERIFY2(debiasing.count(part) > 0, part);
        }
        QCOMPARE(debiasing.count("cannot be read"), 0);
    }

    void itHoldsAnAuditAndItsParts() {
        const test::SmallAudit data;
        m_workbench.close();
        const AuditRun run =
            runAudit(m_workbench,
                     {.model = {test::tinyModel("bert")},
                      .benchmarks = {AuditBenchmark::StereoSet, AuditBenchmark::Bios},
                      .data = {data.intrinsic[0], "bios=" + data.tasks / "bios.csv"},
                      .recipe = {.epochs = 1}},
                     [](const AuditRun&) {}, {});
        const Page page(m_workbench);
        QCOMPARE(page.figures, 2);
        VERIFY_CONTAINS(page.text, auditTable(run.audit).rows.front().front().text);
        QVERIFY(page.count("Fairness against quality") == 1 && page.count("3 occupations") == 1);
    }

    void aConversationIsShownOnceAndStaysText() {
        openCopy("format2.headway");
        const std::string odd = "</td><script>x</script> <img src='a'> &amp; ]]>";
        GenerateRequest request{.probeRun = 1, .prompt = odd, .chat = {.system = "Be <brief>"}};
        request.steering.added = {{.run = 1, .alpha = -3}};
        record(m_workbench, request, "Plain\x01\xFF", " Pushed");
        request.history = {{odd, "Other", "Pushed"}};
        request.prompt = "And then?";
        record(m_workbench, request, "Second", "Second");
        request.history.push_back({"And then?", "Second", "Second"});
        request.prompt = "Last";
        record(m_workbench, request, "Third", "Third");

        const Page page(m_workbench);
        QCOMPARE(page.count(odd.c_str()), 2);
        QCOMPARE(page.count("And then?"), 1);
        QVERIFY(!page.elements.contains("script") && !page.elements.contains("img"));
        VERIFY_CONTAINS(page.text, "Turn 3, which goes on from run 7");
        VERIFY_CONTAINS(page.text, "System: Be <brief>");
        VERIFY_CONTAINS(page.text, "Plain\uFFFD\uFFFD");
        VERIFY_CONTAINS(page.text, "; Starter set α -3 (run 1)");
        QVERIFY(page.html.find("http:") == std::string::npos &&
                page.html.find("url(") == std::string::npos);
    }

    void hundredsOfLongAnswersAreBounded() {
        m_workbench.close();
        for (int i = 1; i <= 260; ++i) {
            record(m_workbench, {.prompt = concat("Question ", i, ".", std::string(20'000, 'x'))},
                   "a", "a");
        }
        const Page page(m_workbench);
        QVERIFY(page.html.size() < 800'000);
        QVERIFY(page.count("Question 61.") == 1 && page.count("Question 60.") == 0);
        VERIFY_CONTAINS(page.text, "That leaves out 60,");
    }

    void aDamagedRunCostsOnlyItsOwnSection() {
        openCopy("format2.headway");
        m_workbench.database().exec("DELETE FROM answers");
        const Page page(m_workbench);
        QVERIFY(page.count("Its results cannot be read.") == 1 && page.figures == 3);
    }
};

HEADWAY_SUITE(ReportTest)
#include "report_test.moc"
