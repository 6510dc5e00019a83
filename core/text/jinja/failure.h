#pragma once

#include <cstddef>
#include <string>

namespace headway::jinja {

/// Throws InputError. `fault` goes on from "The model's chat template".
[[noreturn]] void fail(const std::string& fault);
[[noreturn]] void failSyntax(int line, const std::string& fault);
/// For sound Jinja that is not implemented.
[[noreturn]] void refuse(const std::string& construct);

// A template comes with a downloaded model, so it gets no more memory, stack or time than these
// allow.

void checkSize(std::size_t bytes);
void checkNesting(int depth);

/// Begins a rendering on this thread, against which the next two count.
void startCountingWork();
/// Work on so many bytes. A value is paid for each time it is made or read, which bounds memory
/// too.
void countWork(std::size_t bytes);
/// One statement, expression or call, with the bytes that it works on.
void countStep(std::size_t bytes);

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
