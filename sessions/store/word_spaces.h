#pragma once

#include "sessions/embedding_run.h"
#include "sessions/store/session_file.h"

// What the session knows of each model's words, whichever run asked for them.

namespace headway {

struct NewSpace {
    std::string key;
    /// These three are set for a blend.
    std::optional<SpaceId> from{};
    std::optional<SpaceId> to{};
    std::optional<double> share{};
    Array origin{}; ///< [1, L, D]
    std::vector<Estimate> isotropy{};
};

std::optional<SpaceId> findSpace(Database& database, const std::string& key);
/// Keeps the one that is there, if another job has just stored it.
SpaceId storeSpace(Database& database, const NewSpace& space);
WordSpacePtr loadWordSpace(Database& database, SpaceId space,
                           const std::vector<std::string>& texts);

std::vector<std::string> wordsMissing(Database& database, SpaceId space,
                                      const std::vector<std::string>& texts);
/// Keeps a byte for each value of [texts, L, D]. Words of one model lie close together, so it is
/// their distance from the space's origin that is rounded.
void storeWordVectors(Database& database, SpaceId space, const std::vector<std::string>& texts,
                      const Array& vectors);
Array loadWordVectors(Database& database, SpaceId space, const std::vector<std::string>& texts);
/// Drops the vectors that no run plots, and returns their size in bytes.
std::int64_t dropVocabularyVectors(Database& database);

struct NeighbourList {
    std::string text;
    int layer = 0;
    NearestWords nearest;
};

void storeNeighbours(Database& database, SpaceId space, const std::vector<NeighbourList>& lists);
/// Empty if none are stored.
NearestWords loadNeighbours(Database& database, SpaceId space, const std::string& text, int layer);

} // namespace headway
