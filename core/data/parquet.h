#pragma once

#include "core/data/table.h"

namespace headway {

/// By the content, whatever the file is called.
bool isParquet(std::string_view bytes);

/// Fills the table. Lists, structs and maps give the cells that they would in JSON, and the numbers
/// of a hub data set's classes become their names. Throws InputError if the file is damaged, or if
/// this build cannot read Parquet.
void readParquet(std::string_view bytes, const std::vector<Layout>& layouts, Table& table,
                 const Dialect& dialect);
FirstRows firstParquetRows(std::string_view bytes, const std::string& source, std::size_t count);

/// Of the data files found in one place, keeps either the Parquet shards or the others: beside a
/// table in another format, Parquet is most often its copy.
void settleParquet(std::vector<std::string>& files);

} // namespace headway
