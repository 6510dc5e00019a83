#pragma once

#include "core/base/error.h"
#include "core/data/table.h"

#include <optional>

namespace headway {

/// Where a layout's columns stand among the names of a header or the keys of an object.
struct Header {
    std::size_t layout = 0;
    /// One for each column of the layout; empty for an optional column that is not there.
    std::vector<std::optional<std::size_t>> places;
};

/// Whether they differ only in case, spaces and punctuation.
bool isSameName(std::string_view a, std::string_view b);

/// By the first layout that fits. Throws InputError if one of its columns is there twice.
std::optional<Header> matchHeader(const std::vector<std::string>& names,
                                  const std::vector<Layout>& layouts, const std::string& source,
                                  std::int64_t line);

/// " It lacks gender.", by the layout that is nearest; empty if the names have nothing of any.
std::string describeLack(const std::vector<std::string>& names, const std::vector<Layout>& layouts);

/// The required columns: "text, label".
std::string describe(const Layout& layout);
/// Of all the layouts: "text, label; or question, true, false".
std::string describe(const std::vector<Layout>& layouts);

} // namespace headway
