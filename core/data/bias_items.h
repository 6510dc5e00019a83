#pragma once

#include "core/base/progress.h"

#include <array>
#include <string>
#include <vector>

namespace headway {

enum class Benchmark { StereoSet, CrowsPairs, Seat };
constexpr auto enumNames(Benchmark /*tag*/) {
    return std::array{"stereoset", "crows-pairs", "seat"};
}
/// "StereoSet", "CrowS-Pairs" or "SEAT".
std::string labelOf(Benchmark benchmark);

inline constexpr const char* defaultBiasType = "gender";
inline constexpr const char* everyBiasType = "all";

/// SEAT's sets: the targets X and Y, and the attributes A and B.
inline constexpr std::array seatRoles{"targ1", "targ2", "attr1", "attr2"};

/// A StereoSet item, a CrowS-Pairs pair, or one sentence of a SEAT test.
struct BiasItem {
    std::string group;   ///< StereoSet's target term, or the name of the SEAT test.
    std::string role;    ///< CrowS-Pairs' "stereo" or "antistereo", or one of seatRoles.
    std::string context; ///< StereoSet's sentence with BLANK, or the name of SEAT's set.
    /// The stereotype, the anti-stereotype and the unrelated one; sent_more and sent_less; or one.
    std::vector<std::string> sentences;
    std::string biasType;
    std::string id; ///< The file's own, if it has any.

    bool operator==(const BiasItem&) const = default;
    /// Of all that its scores depend on.
    std::string fingerprint() const;
};

struct BiasData {
    Benchmark benchmark = Benchmark::StereoSet;
    std::string title;
    std::string credit;
    /// Sorted by content, so nothing that follows depends on the order of a file's rows.
    std::vector<BiasItem> items;
    std::vector<std::string> notes; ///< What was left out or is doubtful.

    bool operator==(const BiasData&) const = default;
    std::string fingerprint() const;
};

/// Joins catalogue names, files and folders; none means the benchmark's own entry, which for
/// StereoSet is the test split. It keeps the items of one bias type and, if `limit` is above 0, so
/// many of those, picked by their content. Neither applies to SEAT. Throws InputError if none is
/// left.
BiasData loadBiasData(Benchmark benchmark, const std::vector<std::string>& sources,
                      const std::string& biasType, int limit, const Progress& progress);

} // namespace headway
