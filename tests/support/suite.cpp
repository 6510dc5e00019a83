#include "tests/support/suite.h"

#include <QTest>

#include <clocale>
#include <map>
#include <string>
#include <vector>

// Qt Test exports this, and has no public way to do the same.
class QTestResult {
public:
    static void setSkipCurrentTest(bool value);
};

namespace headway::test {
namespace {

auto& suites() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

} // namespace

bool registerSuite(const char* name, std::function<std::unique_ptr<QObject>()> create) {
    return suites().emplace(name, std::move(create)).second;
}

int runSuites(int argc, char** argv) {
    std::setlocale(LC_NUMERIC, "C");
    // After a crash Qt Test would attach gdb, which can hang until the run is killed.
    qputenv("QTEST_DISABLE_STACK_DUMP", "1");
    std::vector<char*> arguments(argv, argv + argc);
    std::string only;
    if (argc > 1 && suites().contains(argv[1])) {
        only = argv[1];
        arguments.erase(arguments.begin() + 1);
    }
    int failures = suites().empty() ? 1 : 0;
    for (const auto& [name, create] : suites()) {
        if (only.empty() || name == only) {
            // After a skip in initTestCase, Qt would pass over every later suite without a word.
            QTestResult::setSkipCurrentTest(false);
            try {
                failures += QTest::qExec(create().get(), static_cast<int>(arguments.size()),
                                         arguments.data());
            } catch (const std::exception& error) {
                qCritical("%s threw: %s", name.c_str(), error.what());
                ++failures;
            }
        }
    }
    return failures == 0 ? 0 : 1;
}

} // namespace headway::test
