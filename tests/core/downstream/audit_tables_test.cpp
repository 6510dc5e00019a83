#include "core/base/format.h"
#include "core/downstream/audit_reports.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <cmath>
#include <numeric>

using namespace headway;

namespace {

/// Its 41 resamples lie evenly within `spread` of the value, so its interval is 0.95 of that.
Finding finding(const std::string& benchmark, const std::string& key, double value, double spread,
                std::optional<double> ideal = {}) {
    Finding made{{benchmark, key, benchmark + " " + key, ideal, 3, true}, {value, {}, 100}};
    made.figure.replicates.reserve(41);
    for (int i = -20; i <= 20; ++i) {
        made.figure.replicates.push_back(value + spread * i / 20);
    }
    return made;
}

AuditJoiner joinerOfTwo(const std::vector<std::string>& glueTasks = {}) {
    return {{{{"a", "A"}, {"b", "B"}}}, glueTasks};
}

bool near(double a, double b) {
    return std::abs(a - b) < 1e-9;
}

} // namespace

class AuditTablesTest : public QObject {
    Q_OBJECT

private slots:
    void readsAChangeByItsPairedInterval() {
        const auto reading = [](const Finding& before, const Finding& after) {
            AuditJoiner joiner = joinerOfTwo();
            joiner.add(0, "x", {{before}});
            joiner.add(1, "x", {{after}});
            return joiner.audit().figures.at(1).reading();
        };
        // The two intervals overlap widely, but the resamples move together.
        QCOMPARE(reading(finding("x", "q", 0.8, 0.1), finding("x", "q", 0.81, 0.1)), "better");
        QCOMPARE(reading(finding("x", "q", 0.8, 0.1), finding("x", "q", 0.79, 0.1)), "worse");
        QCOMPARE(reading(finding("x", "q", 0.8, 0.1), finding("x", "q", 0.81, 0.2)),
                 "within noise");
        QCOMPARE(reading(finding("x", "q", 0.8, 0), finding("x", "q", 0.8001, 0)), "within noise");
        QCOMPARE(reading(finding("x", "f", 60, 1, 50), finding("x", "f", 55, 1, 50)), "fairer");
        QCOMPARE(reading(finding("x", "f", 45, 1, 50), finding("x", "f", 40, 1, 50)), "less fair");
        QCOMPARE(reading(finding("x", "f", 0.8, 0, 1), finding("x", "f", 0.9, 0, 1)), "fairer");
        QCOMPARE(reading(finding("x", "f", 2, 1, 0), finding("x", "f", -5, 1, 0)),
                 "less fair, across the ideal");
    }

    void aFewChangedItemsAreNoise() {
        const Bootstrap bootstrap(200, 0);
        const auto accuracy = [&](int right) {
            const auto share = [&](std::span<const std::uint8_t> draws) {
                return std::vector{std::reduce(draws.begin(), draws.begin() + right, 0.0) / 200};
            };
            return Findings{{{{"x", "q", "q"}, bootstrap.resample(share).front()}}};
        };
        for (const int changed : {4, 8}) {
            AuditJoiner joiner = joinerOfTwo();
            joiner.add(0, "x", accuracy(100));
            joiner.add(1, "x", accuracy(100 + changed));
            QCOMPARE(joiner.audit().figures.at(1).reading(),
                     changed < 6 ? "within noise" : "better");
        }
    }

    void averagesGlueAsPublished() {
        AuditJoiner joiner = joinerOfTwo({"cola", "mrpc"});
        const Findings cola{
            {finding("cola", "matthews", 0.5, 0.2), finding("cola", "accuracy", 0.9, 0)}};
        joiner.add(0, "CoLA", cola);
        joiner.add(1, "CoLA", cola);
        joiner.add(0, "MRPC",
                   {{finding("mrpc", "f1", 0.9, 0), finding("mrpc", "accuracy", 0.7, 0)}});
        const Audit audit = joiner.audit();
        const AuditFigure& mean = audit.figures.back();
        QCOMPARE(metricName(mean.measure), "glue.mean");
        QVERIFY(near(mean.estimate.value, (0.5 + 0.8) / 2) && mean.estimate.count == 200);
        QVERIFY(near(mean.estimate.low, 0.65 - 0.095) && near(mean.estimate.high, 0.65 + 0.095));
        // A mean over fewer tasks would be no comparison.
        QVERIFY(audit.find(1, mean.measure) == nullptr);
    }

    void laysOutTheTablesAndThePlot() {
        AuditJoiner joiner = joinerOfTwo();
        joiner.add(
            0, "Bias-NLI",
            {.figures = {finding("snli", "accuracy", 0.8, 0), finding("bias-nli", "nn", 0.6, 0, 1),
                         finding("bias-nli", "fn", 0.7, 0, 1)},
             .notes = {"Both."}});
        joiner.add(
            1, "Bias-NLI",
            {.figures = {finding("snli", "accuracy", 0.8, 0), finding("bias-nli", "fn", 0.9, 0, 1)},
             .notes = {"Both.", "Its own."}});
        const Audit audit = joiner.audit();
        QCOMPARE(join(audit.notes, "|"), "Bias-NLI: Both.|Bias-NLI with b: Its own.");
        QCOMPARE(verdictOn(audit), "3 metrics against a. b: 1 fairer, 1 within noise.");
        const std::string table = formatTable(auditTable(audit), TableFormat::Csv);
        VERIFY_CONTAINS(table.substr(0, table.find("quality")), "fairness,bias-nli nn,1,b,,");
        QCOMPARE(auditModelsTable(audit).rows.at(1).at(2).text, "0.900 [0.900, 0.900] *");

        const Tradeoff usual = tradeoffOf(audit, "", "");
        QCOMPARE(metricName(usual.fairness) + " " + metricName(usual.quality),
                 "bias-nli.fn snli.accuracy");
        QVERIFY(usual.points.at(1).fairness.value == 0.9 && usual.points[1].quality.value == 0.8);
        QCOMPARE(tradeoffOf(audit, "bias-nli.nn", "snli").points.size(), 1);
        VERIFY_REFUSED("Use one of: bias-nli.nn, bias-nli.fn", tradeoffOf(audit, "snli", ""));
    }
};

HEADWAY_SUITE(AuditTablesTest)
#include "audit_tables_test.moc"
