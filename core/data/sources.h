#pragma once

#include "core/hub/catalogue.h"

#include <optional>
#include <string>
#include <vector>

namespace headway {

// A source is what the user names as an input: an entry of the catalogue, a file or a folder.

/// The entry of that kind, or null if the source is a path. Throws InputError if it is neither.
const CatalogueEntry* entryNamedBy(const std::string& source, CatalogueKind kind);
/// A file's absolute path, and any other name, or a catalogue name of that kind, as it is. So a
/// recorded request means the same from any working folder.
std::string lastingSource(const std::string& source, std::optional<CatalogueKind> kind = {});
std::vector<std::string> lastingSources(std::vector<std::string> data);
/// The whole file. A pipe, which gives its content only once, is remembered until the program ends,
/// because one command may check a source and then use it in several runs.
std::string readSource(const Path& file);
/// For messages: "general, wikitext".
std::string catalogueNames(CatalogueKind kind);

/// In lower case, with the dot.
std::vector<std::string> tableExtensions();
bool hasExtension(const Path& file, const std::vector<std::string>& extensions);
/// Those directly in the folder, or else in its `data` folder, in name order. Parquet counts only
/// where there is no other table. Throws InputError if there are none.
std::vector<Path> filesIn(const Path& folder, const std::vector<std::string>& extensions);
/// The name of a file or folder, also where the path is "." or ends in a slash.
std::string titleOf(const Path& path);

} // namespace headway
