#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

inline constexpr const char* defaultData = "starter";

enum class CatalogueKind {
    LabelledData,
    GeneralText,
    Primer,
    JudgeLabels,
    SentencePairs,
    StereoSet,
    CrowsPairs,
    Seat,
    TaskSplit,
    WinoBias,
    BiasNli
};
constexpr auto enumNames(CatalogueKind) {
    return std::array{"labelled",    "text", "primer", "judge",    "pairs",   "stereoset",
                      "crows-pairs", "seat", "task",   "winobias", "bias-nli"};
}
/// In the user's words: "labelled data", "a primer".
std::string describe(CatalogueKind kind);

/// An input that Headway knows by name.
struct CatalogueEntry {
    std::string name;
    std::string title;
    std::string description;
    std::string licence;
    std::string credit;
    /// Its place under HEADWAY_DATA_DIR and in the download cache. The extension tells the format.
    std::string file;

    /// The credit and the licence, as sentences.
    std::string attribution() const { return credit + ". Licence: " + licence + "."; }

    /// The pinned original on GitHub. Empty for a set that is built in.
    struct Upstream {
        std::string repository;
        std::string commit;
        std::string path;
        std::string gitBlobSha1;
        std::int64_t bytes = 0; ///< -1 when unknown.
    } upstream;

    CatalogueKind kind = CatalogueKind::LabelledData;

    /// Set if the original is Python source, and the content is one triple-quoted string in it.
    struct PythonString {
        std::string variable;
        std::string gitBlobSha1; ///< Of the string alone.
    } pythonString;
};

/// The labelled data: the names that `--data` takes.
const std::vector<CatalogueEntry>& catalogue();
/// The entries of every kind. No two have the same name.
const std::vector<CatalogueEntry>& wholeCatalogue();
std::vector<CatalogueEntry> catalogueOf(CatalogueKind kind);

/// Among the labelled data, and among all entries. Null if there is no such name.
const CatalogueEntry* findInCatalogue(std::string_view name);
const CatalogueEntry* findInWholeCatalogue(std::string_view name);
/// Null if there is no such name of that kind. A primer's name may leave off "-primer".
const CatalogueEntry* findInCatalogue(std::string_view name, CatalogueKind kind);

/// The entry's content: embedded, from HEADWAY_DATA_DIR, from the cache, or else downloaded from
/// its pinned commit and verified.
std::string readFromCatalogue(const CatalogueEntry& entry, const Progress& progress);

} // namespace headway
