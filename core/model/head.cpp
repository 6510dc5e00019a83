#include "core/model/head.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <charconv>

namespace headway {
namespace {

/// Takes `letter` and a number off the front of `text`.
bool take(std::string_view& text, char letter, int& number) {
    if (!text.starts_with(letter)) {
        return false;
    }
    const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
    text = trimmed(text.substr(end - text.data()));
    return error == std::errc() && number >= 0;
}

} // namespace

std::string HeadId::name() const {
    return concat("L", layer, "H", head);
}

HeadId HeadId::parse(std::string_view text) {
    const std::string lower = asciiLower(trimmed(text));
    std::string_view rest = lower;
    HeadId id;
    if (!take(rest, 'l', id.layer) || !take(rest, 'h', id.head) || !rest.empty()) {
        throw InputError(concat("\"", text, "\" does not name a head."),
                         "Write the layer and the head, both from 0, as in L14H7. A whole layer, "
                         "such as L14, needs a probe run with --site residual.");
    }
    return id;
}

void HeadGrid::require(HeadId id) const {
    if (!contains(id)) {
        throw InputError(concat("The model has no head ", id.name(), "."),
                         concat("Its heads run from L0H0 to ", at(count() - 1).name(), "."));
    }
}

} // namespace headway
