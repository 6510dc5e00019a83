#pragma once

#include "core/base/json.h"
#include "core/export/fidelity.h"
#include "core/model/site.h"

// What an exported model or control vector says about itself.

namespace headway {

/// One of the concepts whose shifts are summed.
struct ExportedConcept {
    std::string name;
    double alpha = 0;
    /// The rest is empty for a vector that came from a file.
    std::string direction{};
    std::vector<std::string> heads{}; ///< "L14H7", or "L14H7:0.5" with its scale.
    std::string data{};
    std::string credit{};
    std::int64_t rows = 0;
    std::uint64_t splitSeed = 0;
    /// The template and the pooling that the data was probed with.
    std::string form{};
    std::string pooling{};
    /// The labels or the column of the class that a positive α moves toward.
    std::string positive{};
};

struct ExportRecord {
    /// A hub name with its commit, or a folder's last part with none.
    std::string base;
    std::string commit;
    std::string fingerprint;
    std::vector<ExportedConcept> concepts;
    /// Draws random directions.
    std::uint64_t seed = 0;
    /// Those whose shift is not zero.
    std::vector<std::string> heads;

    /// The title of the text that `fidelity` was measured on, and the precision.
    std::string text;
    std::string precision;
    Fidelity fidelity;
    /// How the export differs from the live steering, as sentences.
    std::vector<std::string> notes;

    /// These four are of a baked model. The first two are spelled as in its config.json.
    std::string architecture;
    std::string storedType;
    std::int64_t bytes = 0;
    /// What loading it in its stored type does to the shift: see roundingShare.
    double rounding = 0;

    /// In the residual stream, the heads are layers such as "L14".
    Site site = Site::Heads;
};

Json toJson(const ExportRecord& record);

/// A baked model's README.md.
std::string modelCard(const ExportRecord& record);

} // namespace headway
