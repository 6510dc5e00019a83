#include "sessions/probing.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/model_export_flow.h"

#include <QSignalSpy>
#include <QTest>

using namespace headway;

class ModelExportFlowTest : public QObject {
    Q_OBJECT

private slots:
    void eachExportIsAnnouncedWithItsError() {
        constexpr int patience = 60'000;
        const test::ScratchFolder scratch;
        const ProbeRequest request{{test::tinyModel("mistral")},
                                   {scratch.write("data.csv", test::plantedCsv(12))}};
        Selection selection;
        WorkerLink link;
        ModelExportFlow flow(link, selection);
        link.request(Channel::Probe, Urgency::Background,
                     [&](Workbench& workbench, const Progress& progress, const auto& post) {
                         post([&, run = probe(workbench, request, progress)] {
                             selection.load({.probes = run});
                         });
                     });
        QTRY_VERIFY_WITH_TIMEOUT(link.idle(), patience);

        QSignalSpy done(&flow, &ModelExportFlow::done);
        QSignalSpy asked(&flow, &ModelExportFlow::needsShorterContext);
        QSignalSpy warned(&link, &WorkerLink::warned);
        flow.exportModel(scratch / "baked");
        QTRY_VERIFY_WITH_TIMEOUT(link.idle(), patience);
        QVERIFY(asked.size() == 1 && !exists(scratch / "baked"));

        flow.exportModel(scratch / "baked", true);
        flow.exportControlVector(scratch / "v.gguf");
        QVERIFY(done.takeFirst().front().toString().contains("under way"));
        QTRY_VERIFY_WITH_TIMEOUT(link.idle(), patience);
        flow.exportControlVector(scratch / "v.gguf");
        QTRY_VERIFY_WITH_TIMEOUT(link.idle(), patience);

        QCOMPARE(done.size(), 2);
        QCOMPARE(std::count_if(warned.begin(), warned.end(),
                               [](const QList<QVariant>& warning) {
                                   return warning.back().toString().startsWith(
                                       "KL from the live steering is");
                               }),
                 2);
        QVERIFY(exists(scratch / "baked/config.json") && exists(scratch / "v.gguf"));
    }
};

HEADWAY_SUITE(ModelExportFlowTest)
#include "model_export_flow_test.moc"
