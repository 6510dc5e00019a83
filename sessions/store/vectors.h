#pragma once

#include "sessions/results.h"
#include "sessions/store/session_file.h"

namespace headway {

/// What can be steered: a finished probe run of a decoder, or an imported vector.
struct ConceptRecord {
    RunId run = 0;
    bool isVector = false;
    std::string name;
    std::string model;
    std::string modelFingerprint;
    /// Of the probed examples, or of the vector's values.
    std::string dataFingerprint;
    std::string summary;
    Site site = Site::Heads;

    bool operator==(const ConceptRecord&) const = default;

    /// The α that it starts with.
    double naturalAlpha() const { return isVector ? 1 : defaultAlpha; }
};

/// Oldest first.
std::vector<ConceptRecord> listConcepts(Database& database);
/// Throws InputError if the run is no concept.
ConceptRecord loadConcept(Database& database, RunId id);

/// `shift` is [L, H, d], or [L, D], which is stored as having no heads.
void storeVector(Database& database, RunId id, const std::string& name, const Array& shift);
Array loadVector(Database& database, RunId id);

} // namespace headway
