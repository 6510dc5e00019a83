#include "sessions/store/word_spaces.h"

#include "core/base/json.h"
#include "core/model/sound_shape.h"
#include "sessions/store/sql.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr std::string_view what = "word vectors";
constexpr float largestStep = 127;

/// [L, D]
Array originOf(Database& database, SpaceId space) {
    SQLite::Statement row =
        query(database, "SELECT layers, width, origin FROM word_spaces WHERE id = ?", space);
    requireIntact(row.executeStep(), what);
    const Shape shape{row.getColumn(0).getInt(), row.getColumn(1).getInt()};
    requireIntact(isSoundShape(shape), what);
    return {shape, floatsOf(row.getColumn(2), elementCount(shape), what)};
}

/// Fills `steps`, and returns the size of one.
float rounded(std::span<const float> vector, std::span<const float> origin,
              std::span<std::int8_t> steps) {
    float farthest = 0;
    for (std::size_t i = 0; i < vector.size(); ++i) {
        farthest = std::max(farthest, std::abs(vector[i] - origin[i]));
    }
    const float scale = farthest > 0 ? farthest / largestStep : 1;
    for (std::size_t i = 0; i < vector.size(); ++i) {
        steps[i] = static_cast<std::int8_t>(std::lround((vector[i] - origin[i]) / scale));
    }
    return scale;
}

} // namespace

std::optional<SpaceId> findSpace(Database& database, const std::string& key) {
    SQLite::Statement row = query(database, "SELECT id FROM word_spaces WHERE key = ?", key);
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

SpaceId storeSpace(Database& database, const NewSpace& space) {
    Transaction transaction(database);
    if (const auto known = findSpace(database, space.key)) {
        return *known;
    }
    execute(database, "INSERT INTO word_spaces VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", space.key,
            space.from, space.to, space.share, space.origin.shape[1], space.origin.shape[2],
            space.origin.values);
    const SpaceId id = database.getLastInsertRowid();
    for (std::size_t layer = 0; layer < space.isotropy.size(); ++layer) {
        const Estimate& mean = space.isotropy[layer];
        execute(database, "INSERT INTO isotropy VALUES (?, ?, ?, ?, ?, ?)", id, layer, mean.value,
                mean.low, mean.high, mean.count);
    }
    transaction.commit();
    return id;
}

WordSpacePtr loadWordSpace(Database& database, SpaceId space,
                           const std::vector<std::string>& texts) {
    auto loaded = std::make_shared<WordSpace>();
    loaded->vectors = loadWordVectors(database, space, texts);
    SQLite::Statement row = query(
        database, "SELECT mean, low, high, sentences FROM isotropy WHERE space = ? ORDER BY layer",
        space);
    while (row.executeStep()) {
        loaded->isotropy.push_back({row.getColumn(0).getDouble(), row.getColumn(1).getDouble(),
                                    row.getColumn(2).getDouble(), row.getColumn(3).getInt()});
    }
    requireIntact(std::ssize(loaded->isotropy) == loaded->vectors.shape[1], what);
    return loaded;
}

std::vector<std::string> wordsMissing(Database& database, SpaceId space,
                                      const std::vector<std::string>& texts) {
    std::vector<std::string> stored;
    SQLite::Statement row =
        query(database, "SELECT text FROM word_vectors WHERE space = ? ORDER BY text", space);
    while (row.executeStep()) {
        stored.push_back(row.getColumn(0).getString());
    }
    std::vector<std::string> missing;
    std::copy_if(texts.begin(), texts.end(), std::back_inserter(missing), [&](const auto& text) {
        return !std::binary_search(stored.begin(), stored.end(), text);
    });
    return missing;
}

void storeWordVectors(Database& database, SpaceId space, const std::vector<std::string>& texts,
                      const Array& vectors) {
    const Array origin = originOf(database, space);
    const std::int64_t width = origin.shape[1];
    std::vector<float> scales(origin.shape[0]);
    std::vector<std::int8_t> steps(origin.values.size());
    Transaction transaction(database);
    SQLite::Statement insert(database, "INSERT OR IGNORE INTO word_vectors VALUES (?, ?, ?, ?)");
    for (std::int64_t text = 0; text < std::ssize(texts); ++text) {
        for (std::int64_t layer = 0; layer < std::ssize(scales); ++layer) {
            scales[layer] = rounded(vectors.row(text).subspan(layer * width, width),
                                    origin.row(layer), std::span(steps).subspan(layer * width));
        }
        insert.bind(4, steps.data(), static_cast<int>(steps.size()));
        execute(insert, space, texts[text], scales);
    }
    transaction.commit();
}

Array loadWordVectors(Database& database, SpaceId space, const std::vector<std::string>& texts) {
    const Array origin = originOf(database, space);
    const std::int64_t layers = origin.shape[0];
    const std::int64_t width = origin.shape[1];
    Array vectors = Array::zeros({std::ssize(texts), layers, width});
    SQLite::Statement row(database,
                          "SELECT scales, steps FROM word_vectors WHERE space = ? AND text = ?");
    for (std::int64_t text = 0; text < std::ssize(texts); ++text) {
        row.reset();
        bindValues(row, space, texts[text]);
        requireIntact(row.executeStep() && row.getColumn(1).getBytes() == layers * width, what);
        const std::vector<float> scales = floatsOf(row.getColumn(0), layers, what);
        const auto* steps = static_cast<const std::int8_t*>(row.getColumn(1).getBlob());
        const std::span<float> vector = vectors.row(text);
        for (std::int64_t layer = 0; layer < layers; ++layer) {
            for (std::int64_t i = layer * width; i < (layer + 1) * width; ++i) {
                vector[i] = origin.values[i] + scales[layer] * static_cast<float>(steps[i]);
            }
        }
    }
    requireIntact(std::ranges::all_of(vectors.values, [](float x) { return std::isfinite(x); }),
                  what);
    normalise(vectors);
    return vectors;
}

std::int64_t dropVocabularyVectors(Database& database) {
    // A run that is under way has not yet listed its terms.
    const std::string unused =
        "FROM word_vectors WHERE text NOT IN (SELECT text FROM embedded_terms) AND NOT EXISTS "
        "(SELECT 1 FROM runs WHERE kind = 'embed' AND status = 'running')";
    const std::int64_t bytes =
        database.execAndGet("SELECT coalesce(sum(length(steps)), 0) " + unused).getInt64();
    database.exec("DELETE " + unused);
    return bytes;
}

void storeNeighbours(Database& database, SpaceId space, const std::vector<NeighbourList>& lists) {
    Transaction transaction(database);
    SQLite::Statement insert(database, "REPLACE INTO neighbours VALUES (?, ?, ?, ?)");
    for (const NeighbourList& list : lists) {
        Json nearest = Json::array();
        for (const Neighbour& neighbour : list.nearest) {
            nearest.push_back(Json::array({neighbour.word, neighbour.cosine}));
        }
        execute(insert, space, list.text, list.layer, dumpJson(nearest));
    }
    transaction.commit();
}

NearestWords loadNeighbours(Database& database, SpaceId space, const std::string& text, int layer) {
    SQLite::Statement row =
        query(database, "SELECT nearest FROM neighbours WHERE space = ? AND text = ? AND layer = ?",
              space, text, layer);
    NearestWords nearest;
    if (row.executeStep()) {
        for (const Json& pair :
             parseJson(row.getColumn(0).getString(), "A list of neighbours in the session")) {
            requireIntact(pair.is_array() && pair.size() == 2 && pair[0].is_string() &&
                              pair[1].is_number(),
                          "neighbours");
            nearest.push_back({pair[0].get<std::string>(), pair[1].get<double>()});
        }
    }
    return nearest;
}

} // namespace headway
