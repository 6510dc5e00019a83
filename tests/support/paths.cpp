#include "tests/support/paths.h"

#include <cstdlib>

namespace headway::test {
namespace {

void assign(const char* name, const std::optional<std::string>& value) {
    if (value) {
        ::setenv(name, value->c_str(), 1);
    } else {
        ::unsetenv(name);
    }
}

} // namespace

Path sourceFile(const std::string& relative) {
    return Path(HEADWAY_SOURCE_DIR) / relative;
}

Path fixture(const std::string& relative) {
    return sourceFile("tests/fixtures") / relative;
}

Path program(const std::string& name) {
    return Path(HEADWAY_BINARY_DIR) / "bin" / name;
}

std::optional<Path> benchmarkFile(const std::string& relative) {
    const auto folder = environment("HEADWAY_DATA_DIR");
    if (folder && std::filesystem::exists(Path(*folder) / relative)) {
        return Path(*folder) / relative;
    }
    return std::nullopt;
}

Path ScratchFolder::write(const std::string& name, std::string_view content) const {
    writeFile(path() / name, content);
    return path() / name;
}

ScopedVariable::ScopedVariable(const char* name, const std::optional<std::string>& value)
    : m_name(name), m_previous(environment(name)) {
    assign(name, value);
}

ScopedVariable::~ScopedVariable() {
    assign(m_name, m_previous);
}

} // namespace headway::test
