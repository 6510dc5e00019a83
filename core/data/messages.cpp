#include "core/data/messages.h"

#include "core/base/format.h"

#include <algorithm>

namespace headway {

InputError errorAt(const std::string& source, std::int64_t line, const std::string& problem,
                   const std::string& remedy) {
    return {concat(source, ", line ", line, ": ", problem), remedy};
}

std::string excerpt(std::string_view text) {
    std::size_t end = std::min<std::size_t>(text.size(), 60);
    // Never cut inside a UTF-8 character.
    while (end < text.size() && !startsCharacter(text[end])) {
        ++end;
    }
    std::string start(text.substr(0, end));
    std::ranges::replace_if(
        start, [](unsigned char c) { return c < ' '; }, ' ');
    return concat("\"", start, end < text.size() ? "…\"" : "\"");
}

std::string counted(std::int64_t count, std::string_view noun) {
    return concat(count, " ", noun, count == 1 ? "" : "s");
}

void noteByName(const std::string& what, const std::vector<std::string>& cases,
                std::vector<std::string>& notes) {
    if (cases.empty()) {
        return;
    }
    std::vector<std::string> names(std::min<std::size_t>(cases.size(), 10));
    std::transform(cases.begin(), cases.begin() + std::ssize(names), names.begin(), excerpt);
    const std::size_t more = cases.size() - names.size();
    notes.push_back(concat(what, ": ", cases.size(), " (", join(names, ", "),
                           more > 0 ? concat(" and ", more, " more") : "", ")."));
}

void Tally::add(std::int64_t line) {
    if (m_count++ == 0) {
        m_firstLine = line;
    }
}

void Tally::report(const std::string& what, std::vector<std::string>& notes) const {
    if (m_count > 0) {
        notes.push_back(concat(what, ": ", m_count, " (", m_count > 1 ? "the first " : "",
                               "on line ", m_firstLine, ")."));
    }
}

} // namespace headway
