#include "sessions/store/activations.h"

#include "core/base/fingerprint.h"
#include "core/model/capture.h"
#include "sessions/store/sql.h"
#include "sessions/store/word_spaces.h"

namespace headway {
namespace {

constexpr std::size_t floatsPerChunk = std::size_t{1} << 20;
/// Change these with any correction to what a tokenizer or the decoder computes.
constexpr std::string_view recipe = "last-token heads 1";
constexpr std::string_view pooledRecipe = "pooled heads 1";

} // namespace

std::string activationsKey(const std::string& modelFingerprint, Precision precision,
                           const std::vector<std::string>& texts) {
    Fingerprint key;
    key.add(recipe).add(modelFingerprint).add(nameOf(precision));
    for (const std::string& text : texts) {
        key.add(text);
    }
    return key.hex();
}

std::string pooledActivationsKey(const std::string& modelFingerprint, Precision precision,
                                 const std::vector<PooledText>& texts) {
    const auto bytesOf = [](const auto& numbers) {
        return std::string_view(reinterpret_cast<const char*>(numbers.data()),
                                std::span(numbers).size_bytes());
    };
    Fingerprint key;
    key.add(pooledRecipe).add(modelFingerprint).add(nameOf(precision));
    for (const PooledText& text : texts) {
        key.add(bytesOf(text.ids)).add(bytesOf(text.read));
    }
    return key.hex();
}

void storeActivations(Database& database, const std::string& key, const Array& activations) {
    const std::span<const float> values = activations.values;
    Transaction transaction(database);
    SQLite::Statement insert(database, "REPLACE INTO activations VALUES (?, ?, ?)");
    for (std::size_t start = 0; start < values.size(); start += floatsPerChunk) {
        execute(insert, key, start / floatsPerChunk,
                values.subspan(start, std::min(floatsPerChunk, values.size() - start)));
    }
    transaction.commit();
}

std::optional<Array> loadActivations(Database& database, const std::string& key,
                                     const Shape& shape) {
    Array activations{shape, {}};
    const auto total = static_cast<std::size_t>(elementCount(shape));
    SQLite::Statement row =
        query(database, "SELECT data FROM activations WHERE key = ? ORDER BY chunk", key);
    while (row.executeStep()) {
        const SQLite::Column blob = row.getColumn(0);
        const std::size_t start = activations.values.size();
        const std::size_t count = std::min(floatsPerChunk, total - start);
        if (count == 0 || static_cast<std::size_t>(blob.getBytes()) != count * sizeof(float)) {
            return std::nullopt;
        }
        activations.values.reserve(total);
        activations.values.resize(start + count);
        std::memcpy(&activations.values[start], blob.getBlob(), count * sizeof(float));
    }
    if (activations.values.size() != total) {
        return std::nullopt;
    }
    return activations;
}

std::int64_t dropActivations(Database& database) {
    const std::int64_t bytes =
        database.execAndGet("SELECT coalesce(sum(length(data)), 0) FROM activations").getInt64();
    database.exec("DELETE FROM activations");
    return bytes + dropVocabularyVectors(database);
}

} // namespace headway
