#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/base/names.h"
#include "core/model/memory_need.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "widgets/machine_settings.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/qt_text.h"

#include <QComboBox>
#include <QLabel>
#include <QScopeGuard>
#include <QSettings>

using namespace headway;
using test::User;

namespace {

std::string precisionOnShow(const User& user) {
    return user.find<QComboBox>("Probe precision").currentText().toStdString();
}

void set(const User& user, const QString& name, const QString& text) {
    user.click("Settings");
    user.type(name, text);
    user.click("Use settings");
}

std::string askForNotice(const User& user) {
    user.type("Prompt", "Why?");
    user.click("Ask");
    user.wait();
    return user.window.findChild<NoticeBar*>("Answer notice")->text().toStdString();
}

} // namespace

/// The precision, the device, the threads and the memory budget.
class SettingsTest : public QObject {
    Q_OBJECT

    const MachineSettings m_before = machineSettings();

private slots:
    void cleanup() { setMachineSettings(m_before); }

    void thePrecisionIsTheProcessorsUntilTheUserChooses() {
        setMachineSettings({});
        {
            const User user;
            QCOMPARE(precisionOnShow(user), nameOf(fastestPrecision("cpu")));
            user.choose("Probe precision", static_cast<int>(Precision::Int8));
        }
        const User user;
        QCOMPARE(precisionOnShow(user), "int8");
        user.click("Settings");
        user.click("Default settings");
        user.click("Use settings");
        QCOMPARE(precisionOnShow(user), nameOf(fastestPrecision("cpu")));
    }

    void int8ProbesAndAnswersButNotOnAGpu() {
        if (fastestPrecision("cpu") == Precision::Float32) {
            QSKIP("This processor has no AVX2.");
        }
        const User user;
        user.choose("Probe precision", static_cast<int>(Precision::Int8));
        user.probeTinyModel();
        QCOMPARE(askForNotice(user), "");
        QCOMPARE(nameOf(user.shown().generation().value().request.model.compute.precision), "int8");
        set(user, "Device", "cuda");
        VERIFY_CONTAINS(askForNotice(user), "int8 needs the device cpu");
    }

    void aReopenedSessionKeepsItsRunsPrecision() {
        Path file;
        {
            const User user;
            user.choose("Probe precision", static_cast<int>(Precision::BFloat16));
            user.probeTinyModel();
            file = user.shown().file();
        }
        setMachineSettings({.precision = Precision::Float32});
        User user;
        user.window.open(file);
        user.wait();
        QCOMPARE(precisionOnShow(user), "bfloat16");
        QVERIFY(user.find<QLabel>("Heatmap title").text().contains("bfloat16"));
        QCOMPARE(askForNotice(user), "");
        QVERIFY(user.shown().generation().value().request.model.compute.precision ==
                Precision::BFloat16);

        user.press(QKeySequence::New);
        user.wait();
        QCOMPARE(precisionOnShow(user), "float32");
    }

    void theMemoryNeedFollowsThePrecision() {
        const User user;
        const test::ScratchFolder folder;
        writeFile(folder / "config.json",
                  R"({"model_type": "llama", "hidden_size": 4096, "intermediate_size": 11008,
                      "num_hidden_layers": 32, "num_attention_heads": 32, "vocab_size": 32000})");
        const std::string model = folder.path().string();
        user.type("Model", qt(model));
        QStringList shown;
        for (const Precision precision : {Precision::Float32, Precision::Int8}) {
            user.choose("Probe precision", static_cast<int>(precision));
            shown.append(qt(byteSize(memoryNeedOnDisk(model, precision).value().total)));
            VERIFY_CONTAINS(user.find("Settings").toolTip().toStdString(),
                            "needs about " + shown.back().toStdString());
        }
        QVERIFY(shown.front() != shown.back());
    }

    void theThreadsAndTheDeviceReachTheJobs() {
        const User user;
        set(user, "Threads", QString::number(coreCount()));
        user.probeTinyModel();
        QCOMPARE(user.shown().probes()->request.model.compute.threads, coreCount());
        set(user, "Threads", "1");
        QCOMPARE(askForNotice(user), "");
        QCOMPARE(user.shown().generation().value().request.model.compute.threads, 1);

        const ProbeRunPtr probed = user.shown().probes();
        const GenerationRun answered = user.shown().generation().value();
        set(user, "Device", "cuda:99");
        VERIFY_CONTAINS(askForNotice(user), "\"cuda:99\" is not available");
        VERIFY_CONTAINS(askForNotice(user), "Change the device in Run › Settings");
        user.probeTinyModel();
        VERIFY_CONTAINS(user.find<NoticeBar>("Notice").text().toStdString(), "cuda:99");
        QVERIFY(user.shown().probes() == probed && user.shown().generation() == answered);
        set(user, "Device", "cpu");
        QCOMPARE(askForNotice(user), "");
    }

    void theBudgetIsCheckedRememberedAndHeld() {
        {
            const User user;
            set(user, "Memory budget", "plenty");
            VERIFY_CONTAINS(user.find<QLabel>("Settings fault").text().toStdString(), "plenty");
            QCOMPARE(machineSettings().memoryBudget, "");
            user.type("Memory budget", "2 MB");
            user.click("Use settings");
            QCOMPARE(memoryBudget(), 2'000'000);
        }
        setMemoryBudget(0);
        const User user;
        QCOMPARE(memoryBudget(), 2'000'000);
        user.probeTinyModel();
        VERIFY_CONTAINS(user.find<NoticeBar>("Notice").text().toStdString(), "of memory");
        QVERIFY(user.find<NoticeBar>("Notice").text().contains("Your memory budget is 2 MB"));
        QVERIFY(!user.shown().probes());
        set(user, "Memory budget", " ");
        user.probeTinyModel();
        QVERIFY(user.shown().probes());
    }

    void settingsThatCannotBeWrittenAreRefused() {
        const User user;
        const Path folder = Path(userSettings().fileName().toStdString()).parent_path();
        std::filesystem::remove_all(folder);
        writeFile(folder, "A file where the folder should be");
        const auto restore = qScopeGuard([&] { std::filesystem::remove(folder); });
        user.choose("Probe precision", static_cast<int>(Precision::BFloat16));
        QCOMPARE(precisionOnShow(user), "bfloat16");
        set(user, "Memory budget", "8GB");
        VERIFY_CONTAINS(user.find<QLabel>("Settings fault").text().toStdString(),
                        "cannot be written to " + folder.string());
        const auto& fault = user.find<QLabel>("Settings fault");
        QTRY_VERIFY(fault.height() >= fault.heightForWidth(fault.width()));
        QCOMPARE(memoryBudget(), 0);
    }

    void senselessStoredValuesReadAsDefaults() {
        for (const char* key : {"threads", "precision", "memoryBudget"}) {
            userSettings().setValue(key, "-7 apples");
        }
        const MachineSettings read = machineSettings();
        QVERIFY(read.threads == 0 && !read.precision && read.memoryBudget.empty());
        // As a larger machine with the same home folder would leave it.
        userSettings().setValue("threads", 100'000);
        QCOMPARE(machineSettings().threads, coreCount());
    }
};

HEADWAY_SUITE(SettingsTest)
#include "settings_test.moc"
