#pragma once

#include <cstddef>
#include <string>

namespace headway::jinja {

/// Throws InputError. `fault` goes on from "The model's chat template".
[[noreturn]] void fail(const std::string& fault);
[[noreturn]] void failSyntax(int line, const std::string& fault);
/// For sound Jinja that is not implemented.
[[noreturn]] void refuse(const std::string& construct);

// A template comes with a downloaded model, so it gets no more memory or stack than these allow.

void checkSize(std::size_t bytes);
void checkNesting(int depth);

/// Counts one level of recursion for as long as it lives.
class Descent {
public:
    explicit Descent(int& depth) : m_depth(depth) { checkNesting(++m_depth); }
    ~Descent() { --m_depth; }
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;

private:
    int& m_depth;
};

} // namespace headway::jinja
