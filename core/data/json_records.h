#pragma once

#include "core/data/table.h"

namespace headway {

/// Fills the table from JSON objects, one for each row. Their keys are the columns.
void readJsonRecords(std::string_view text, const std::vector<Layout>& layouts, Table& table);

} // namespace headway
