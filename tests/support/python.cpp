#include "tests/support/python.h"

#include <QProcess>

namespace headway::test {

std::optional<Path> peersPython() {
    if (const auto named = environment("HEADWAY_PYTHON")) {
        return *named;
    }
    // The script copies the requirements there last of all.
    const Path folder = userCacheFolder() / "headway/python-peers";
    if (std::filesystem::exists(folder / "requirements.txt")) {
        return folder / "bin/python";
    }
    return std::nullopt;
}

std::string runPython(const std::vector<std::string>& arguments) {
    constexpr int patienceMilliseconds = 900'000;
    const std::optional<Path> python = peersPython();
    if (!python) {
        throw Error("Python with transformers is absent.", "Begin the test with NEED_PYTHON().");
    }
    QStringList words;
    for (const std::string& argument : arguments) {
        words << QString::fromStdString(argument);
    }
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    variables.insert("HF_HUB_OFFLINE", "1");
    variables.insert("PYTHONUTF8", "1");
    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(QString::fromStdString(python->string()), words);
    if (!process.waitForFinished(patienceMilliseconds)) {
        throw Error(python->string() + " did not finish.", process.errorString().toStdString());
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        throw Error(python->string() + " failed.", process.readAllStandardError().toStdString());
    }
    return process.readAllStandardOutput().toStdString();
}

} // namespace headway::test
