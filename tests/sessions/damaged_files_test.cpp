#include "core/base/format.h"
#include "sessions/bias_snapshot.h"
#include "sessions/embedding_snapshot.h"
#include "sessions/run_settings.h"
#include "sessions/snapshot.h"
#include "sessions/store/baselines.h"
#include "sessions/store/downstream.h"
#include "sessions/store/vectors.h"
#include "sessions/store/views.h"
#include "tests/fuzz/targets.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Database.h>

using namespace headway;

namespace {

/// A copy of a released session, after another program has been at it.
struct EditedSession : test::ScratchFolder {
    EditedSession(int format, const std::string& sql) {
        const Path file = test::fixture(concat("sessions/format", format, ".headway"));
        workbench.open(write("s.headway", readFile(file)), IfMissing::Refuse);
        workbench.database().exec(sql);
    }

    Workbench workbench;
};

std::string settingRequest(const std::string& kind, const std::string& path,
                           const std::string& json) {
    return concat("UPDATE runs SET request = json_set(request, '$.", path, "', json('", json,
                  "')) WHERE kind = '", kind, "'");
}

} // namespace

class DamagedFilesTest : public QObject {
    Q_OBJECT
private slots:
    void aDamagedFileIsReadOrRefused_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("trials");
        QTest::newRow("safetensors") << "safetensors" << 1000;
        QTest::newRow("checkpoint") << "checkpoint" << 600;
        QTest::newRow("tokenizer") << "tokenizer" << 600;
        QTest::newRow("template") << "template" << 2000;
        QTest::newRow("table") << "table" << 1000;
        QTest::newRow("session") << "session" << 150;
    }

    void aDamagedFileIsReadOrRefused() {
        QFETCH(QString, name);
        QFETCH(int, trials);
        const test::ScratchFolder scratch;
        const test::ScopedVariable offline("HF_HUB_OFFLINE", "1");
        const test::ScopedVariable memory("HEADWAY_FREE_MEMORY", "1GB");
        const fuzz::Places places{test::fixture(""), scratch.path()};
        const fuzz::Target& target = fuzz::findTarget(name.toStdString());
        const std::vector<fuzz::Input> seeds = target.seeds(places);
        for (const fuzz::Input& seed : seeds) {
            QVERIFY2(target.read(seed, places), fuzz::packed(seed).substr(0, 200).c_str());
        }

        int refused = 0;
        for (int trial = 0; trial < trials; ++trial) {
            Random random(trial, "damage");
            fuzz::Input input = seeds[trial % seeds.size()];
            for (std::size_t changes = 1 + random.below(3); changes > 0; --changes) {
                fuzz::damage(input[random.below(input.size())].content, random);
            }
            try {
                refused += target.read(input, places) ? 0 : 1;
            } catch (const std::exception& error) {
                QFAIL(
                    concat("Trial ", trial, ": ", error.what(), fuzz::packed(input).substr(0, 2000))
                        .c_str());
            }
        }
        // Or the damage would be too slight, or too crude, to tell anything.
        QVERIFY2(refused > trials / 20 && refused < trials - trials / 20, concat(refused).c_str());
    }

    void wrongRowsAreRefused_data() {
        QTest::addColumn<int>("format");
        QTest::addColumn<QString>("sql");
        const auto add = [](const char* name, int format, const std::string& sql) {
            QTest::newRow(name) << format << QString::fromStdString(sql);
        };
        add("a score that is text", 2,
            "UPDATE choice_scores SET scores = json_set(scores, '$[0]', 'x')");
        add("a note that is a number", 2, "UPDATE evaluations SET notes = '[1]'");
        add("a point off the grid", 2, "UPDATE sweep_points SET top_k = 99");
        add("no grid", 2, settingRequest("sweep", "heads", "[]"));
        add("a benefit that no sweep has", 2, settingRequest("sweep", "tuning.benefit", "\"kl\""));
        add("a head that is not there", 2,
            settingRequest("generate", "steering.picked", "[\"L99H0\"]"));
        add("too few scores", 3, "UPDATE bias_scores SET scores = '[1]'");
        add("no sentences", 3, "UPDATE bias_items SET sentences = '[]'");
        add("no benchmarks", 3, settingRequest("bias", "benchmarks", "[]"));
        add("a space too large", 3,
            "UPDATE word_spaces SET layers = 2147483647, width = 2147483647");
        add("a scale that is no number", 3,
            "UPDATE word_vectors SET scales = CAST(x'0000C07F' || substr(scales, 5) AS BLOB)");
        add("negative sizes", 5, "UPDATE vectors SET layers = -layers, width = -width");
        add("countless decimals", 5, "UPDATE downstream_figures SET decimals = 2000000000");
        add("countless directions", 5, "UPDATE baselines SET directions = 2147483647");
    }

    void wrongRowsAreRefused() {
        QFETCH(int, format);
        QFETCH(QString, sql);
        EditedSession session(format, sql.toStdString());
        Workbench& workbench = session.workbench;
        const auto load = [&] {
            takeSnapshot(workbench);
            takeBiasSnapshot(workbench);
            takeEmbeddingSnapshot(workbench);
            if (format == 5) {
                loadVector(workbench.database(), 2);
                requireDownstream(workbench.database(), {}, DownstreamWith::Figures);
                loadBaseline(workbench.database(), *latestBaseline(workbench.database()));
            }
        };
        VERIFY_REFUSED(sql.contains("L99H0") ? "no head L99H0" : "changed by another program",
                       load());
    }

    void controlsThatPointAtNothingAreReset() {
        EditedSession session(2, "");
        ViewState view = takeSnapshot(session.workbench).view;
        view.selected = HeadId{99, 0};
        view.steering.topK = -1;
        view.steering.picked = {{0, 99}, {0, 1}};
        view.evaluation.tuning.benefit = Metric::Kl;
        view.prompt = "Kept";
        rememberView(session.workbench, view);

        const ViewState shown = takeSnapshot(session.workbench).view;
        QVERIFY(!shown.selected && !shown.steering.topK);
        QCOMPARE(shown.steering.picked, (std::vector<HeadId>{{0, 1}}));
        QCOMPARE(shown.evaluation.tuning.benefit, Metric::Mc1);
        QCOMPARE(shown.prompt, "Kept");
    }

    void aRequestThatNestsWithoutEndHasNoSettings() {
        const auto nested = [](int depth) {
            return settingsOf({.request = concat("{\"a\":", std::string(depth, '['), 1,
                                                 std::string(depth, ']'), "}")});
        };
        QCOMPARE(nested(100).size(), 1U);
        QVERIFY(nested(100'000).empty());
    }
};

HEADWAY_SUITE(DamagedFilesTest)
#include "damaged_files_test.moc"
