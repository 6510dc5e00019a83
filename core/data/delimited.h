#pragma once

#include "core/data/table.h"

namespace headway {

/// Fills the table from CSV or TSV. The header is the first line that fits a layout under some
/// delimiter, so neither a title above it nor the delimiter has to be guessed.
void readDelimited(std::string_view text, const std::vector<Layout>& layouts, Table& table,
                   const Dialect& dialect = {});

FirstRows firstDelimitedRows(std::string_view text, const std::string& source,
                             const std::vector<Layout>& layouts, std::size_t count);

} // namespace headway
