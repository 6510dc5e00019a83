#pragma once

#include "core/data/table.h"

namespace headway {

/// Fills the table from JSON objects, one for each row. Their keys are the columns.
void readJsonRecords(std::string_view text, const std::vector<Layout>& layouts, Table& table);
void readJsonRecords(std::string_view text, const std::vector<Layout>& layouts, Table& table,
                     const Dialect& dialect);

FirstRows firstJsonRows(std::string_view text, const std::string& source, std::size_t count);

/// The cell that a JSON value gives as a member of an object.
Cell cellOfJson(std::string_view value, const std::string& source, std::int64_t line);

} // namespace headway
