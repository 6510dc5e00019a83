#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

#include <QTest>

#include <string>

namespace headway::test {

/// The message of the `Expected` that `action` throws, or a text that says it threw none.
template <typename Expected, typename Action>
std::string messageOf(const Action& action) {
    try {
        action();
    } catch (const Expected& error) {
        return error.what();
    } catch (const std::exception& error) {
        qWarning("Another kind of exception: %s", error.what());
    }
    return "(not thrown)";
}

} // namespace headway::test

/// Checks that a std::string holds a part, and shows the whole if not.
#define VERIFY_CONTAINS(whole, part)                                                               \
    do {                                                                                           \
        const std::string wholeText = (whole);                                                     \
        QVERIFY2(wholeText.find(part) != std::string::npos, wholeText.c_str());                    \
    } while (false)

/// Checks that the statement throws InputError with `part` in its message.
#define VERIFY_REFUSED(part, ...)                                                                  \
    VERIFY_CONTAINS(headway::test::messageOf<headway::InputError>([&] { __VA_ARGS__; }), part)

/// Leaves a test that lacks a hub model or benchmark data: a skip, or under HEADWAY_NO_SKIP a
/// failure.
#define SKIP_ABSENT(reason)                                                                        \
    do {                                                                                           \
        if (headway::environment("HEADWAY_NO_SKIP")) {                                             \
            QFAIL(std::string(reason).c_str());                                                    \
        }                                                                                          \
        QSKIP(std::string(reason).c_str());                                                        \
    } while (false)

/// Runs a statement that fetches from the hub, and leaves the test if the model cannot be had.
#define FETCH_OR_SKIP(...)                                                                         \
    try {                                                                                          \
        __VA_ARGS__;                                                                               \
    } catch (const headway::Error& absent) {                                                       \
        SKIP_ABSENT(absent.what());                                                                \
    }
