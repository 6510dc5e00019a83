#include "widgets/machine_settings.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/base/names.h"

#include <QSettings>

#include <algorithm>
#include <thread>

namespace headway {
namespace {

std::int64_t bytesOf(const std::string& budget) {
    return budget.empty() ? 0 : parseByteSize(budget);
}

} // namespace

Precision MachineSettings::startingPrecision() const {
    return precision ? *precision : fastestPrecision(device);
}

int coreCount() {
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

QSettings userSettings() {
    return QSettings("headway", "headway");
}

MachineSettings machineSettings() {
    const QSettings stored = userSettings();
    const auto text = [&](const char* key) { return stored.value(key).toString().toStdString(); };
    MachineSettings settings{.threads =
                                 std::clamp(stored.value("threads").toInt(), 0, coreCount())};
    if (!text("device").empty()) {
        settings.device = text("device");
    }
    if (std::ranges::count(allNames<Precision>(), text("precision")) > 0) {
        settings.precision = parseName<Precision>(text("precision"));
    }
    try {
        bytesOf(text("memoryBudget"));
        settings.memoryBudget = text("memoryBudget");
    } catch (const InputError&) {
        // The file was edited by hand. The window must still open, and it shows that there is none.
    }
    return settings;
}

void setMachineSettings(const MachineSettings& settings) {
    const std::int64_t budget = bytesOf(settings.memoryBudget);
    QSettings stored = userSettings();
    if (!stored.isWritable()) {
        throw InputError(
            concat("The settings cannot be written to ", stored.fileName().toStdString(), "."),
            "Make it writable, or start Headway with XDG_CONFIG_HOME set to a folder that is.");
    }
    stored.setValue("device", QString::fromStdString(settings.device));
    stored.setValue("threads", settings.threads);
    stored.setValue("memoryBudget", QString::fromStdString(settings.memoryBudget));
    stored.setValue("precision",
                    QString::fromStdString(settings.precision ? nameOf(*settings.precision) : ""));
    setMemoryBudget(budget);
}

void rememberPrecision(Precision precision) {
    userSettings().setValue("precision", QString::fromStdString(nameOf(precision)));
}

void applyMemoryBudget() {
    setMemoryBudget(bytesOf(machineSettings().memoryBudget));
}

Failure withSettingsAdvice(Failure failure) {
    const MachineSettings settings = machineSettings();
    const auto mentions = [&](const std::string& words) {
        return failure.cause.find(words) != std::string::npos;
    };
    if (!settings.memoryBudget.empty() && mentions(" of memory")) {
        failure.remedy = concat("Your memory budget is ", settings.memoryBudget,
                                ": change it in Run › Settings. ", failure.remedy);
    } else if (settings.device != "cpu" && mentions(" device ")) {
        failure.remedy += " Change the device in Run › Settings.";
    }
    return failure;
}

ModelChoice onThisMachine(ModelChoice choice) {
    const MachineSettings settings = machineSettings();
    choice.compute.device = settings.device;
    choice.compute.threads = settings.threads;
    return choice;
}

} // namespace headway
