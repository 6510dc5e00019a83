#pragma once

#include "core/base/format.h"
#include "tests/app/cli/terminal.h"

#include <cmath>

// For the tests that set another way of running a job beside the plain one.

namespace headway::test {

/// The words of `line`, and then `more`.
inline Arguments wordsOf(const std::string& line, const Arguments& more = {}) {
    Arguments arguments;
    for (const QString& word : QString::fromStdString(line).split(' ', Qt::SkipEmptyParts)) {
        arguments.push_back(word.toStdString());
    }
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
}

/// The first place where two reports differ by more than float32's rounding, or "". The numbers of
/// runs, and what a merge says of itself, do not count.
inline std::string differenceOf(Json actual, Json expected) {
    for (const char* field : {"run", "merged"}) {
        actual.erase(field);
        expected.erase(field);
    }
    for (const Json& change : Json::diff(expected, actual)) {
        const Json::json_pointer place(change["path"].get<std::string>());
        if (change["op"] != "replace" || !actual[place].is_number() ||
            !expected[place].is_number() ||
            !(std::abs(actual[place].get<double>() - expected[place].get<double>()) < 1e-4)) {
            return dumpJson(change);
        }
    }
    return "";
}

} // namespace headway::test

/// Checks that two reports agree, and shows where if not.
#define VERIFY_SAME_REPORT(...)                                                                    \
    QCOMPARE(QString::fromStdString(headway::test::differenceOf(__VA_ARGS__)), "")
