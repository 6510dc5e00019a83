#pragma once

#include <QObject>

#include <functional>
#include <memory>

namespace headway::test {

bool registerSuite(const char* name, std::function<std::unique_ptr<QObject>()> create);

/// Runs every registered suite. A first argument that names a suite runs that one alone; the other
/// arguments go to Qt Test.
int runSuites(int argc, char** argv);

} // namespace headway::test

/// Adds a Qt Test class to its folder's executable.
#define HEADWAY_SUITE(Class)                                                                       \
    [[maybe_unused]] static const bool registered##Class =                                         \
        headway::test::registerSuite(#Class, [] { return std::make_unique<Class>(); });
