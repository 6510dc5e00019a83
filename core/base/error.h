#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace headway {

/// A failure in words for the user: what went wrong and what to do. Both are whole sentences.
class Error : public std::runtime_error {
public:
    Error(const std::string& cause, const std::string& remedy)
        : std::runtime_error(withoutNuls(cause + " " + remedy)), m_causeLength(cause.size()) {}

    std::string cause() const { return std::string(what()).substr(0, m_causeLength); }
    std::string remedy() const { return std::string(what()).substr(m_causeLength + 1); }

private:
    /// A message may quote a file, and what() would end at a NUL from it.
    static std::string withoutNuls(std::string text) {
        for (char& c : text) {
            c = c == '\0' ? '?' : c;
        }
        return text;
    }

    std::size_t m_causeLength;
};

/// A failure whose cause lies in what the user gave: a name, a file or a setting.
class InputError : public Error {
public:
    using Error::Error;
};

/// Unwinds a job that is no longer wanted.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Cancelled."; }
};

} // namespace headway
