#pragma once

#include "core/base/files.h"

#include <QTemporaryDir>

#include <optional>
#include <string>

namespace headway::test {

Path sourceFile(const std::string& relative);
/// Under tests/fixtures.
Path fixture(const std::string& relative);
/// A program in build/bin.
Path program(const std::string& name);
/// A file under HEADWAY_DATA_DIR, if it is there.
std::optional<Path> benchmarkFile(const std::string& relative);

/// A folder that is removed with this object.
class ScratchFolder {
public:
    Path path() const { return m_folder.path().toStdString(); }
    Path operator/(const std::string& name) const { return path() / name; }
    /// Creates a file in the folder.
    Path write(const std::string& name, std::string_view content) const;

private:
    QTemporaryDir m_folder;
};

/// Sets or unsets an environment variable for as long as this object lives.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::optional<std::string>& value);
    ~ScopedVariable();
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;

private:
    const char* m_name;
    std::optional<std::string> m_previous;
};

} // namespace headway::test
