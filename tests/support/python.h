#pragma once

#include "tests/support/checks.h"

#include <optional>
#include <string>
#include <vector>

// Python with torch and transformers, which tests hand Headway's exports to.

namespace headway::test {

/// HEADWAY_PYTHON, else the environment that `scripts/python-env peers` has made.
std::optional<Path> peersPython();

/// Runs it offline with these arguments, and returns its standard output. Throws Error, with its
/// standard error, if it fails. Importing transformers takes seconds, so a test starts it once.
std::string runPython(const std::vector<std::string>& arguments);

} // namespace headway::test

/// Comes first in a test that calls runPython, and leaves the test if there is no such Python.
#define NEED_PYTHON()                                                                              \
    do {                                                                                           \
        if (!headway::test::peersPython()) {                                                       \
            SKIP_ABSENT("Python with transformers is absent. Run `scripts/python-env peers`, or "  \
                        "set HEADWAY_PYTHON to the path of one.");                                 \
        }                                                                                          \
    } while (false)
