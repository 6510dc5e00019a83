#include "sessions/store/activations.h"

#include "core/base/fingerprint.h"
#include "core/model/capture.h"
#include "sessions/store/recovery.h"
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

std::string activationsKeyAt(Site site, const std::string& key) {
    return site == Site::Heads ? key : Fingerprint().add(nameOf(site)).add(key).hex();
}

void storeActivations(Database& database, const std::string& key, const Activations& activations) {
    Transaction transaction(database);
    SQLite::Statement insert(database, "REPLACE INTO activations VALUES (?, ?, ?)");
    const std::int64_t heads = activations.shape().front();
    std::vector<float> pending;
    std::int64_t chunk = 0;
    for (std::int64_t head = 0; head < heads; ++head) {
        const Array values = activations.heads(head, 1);
        pending.insert(pending.end(), values.values.begin(), values.values.end());
        std::span<const float> rest = pending;
        while (rest.size() >= floatsPerChunk || (head + 1 == heads && !rest.empty())) {
            const std::size_t count = std::min(floatsPerChunk, rest.size());
            execute(insert, key, chunk++, rest.first(count));
            rest = rest.subspan(count);
        }
        pending.erase(pending.begin(), pending.end() - std::ssize(rest));
    }
    transaction.commit();
}

bool hasActivations(Database& database, const std::string& key) {
    return query(database, "SELECT 1 FROM activations WHERE key = ? LIMIT 1", key).executeStep();
}

bool loadActivations(Database& database, const std::string& key, Activations& activations) {
    const std::int64_t heads = activations.shape().front();
    std::int64_t missing = elementCount(activations.shape());
    const std::int64_t headSize = missing / heads;
    std::vector<float> pending;
    std::int64_t head = 0;
    SQLite::Statement row =
        query(database, "SELECT data FROM activations WHERE key = ? ORDER BY chunk", key);
    while (row.executeStep()) {
        const SQLite::Column blob = row.getColumn(0);
        const std::int64_t count = std::min<std::int64_t>(floatsPerChunk, missing);
        if (count == 0 || static_cast<std::size_t>(blob.getBytes()) != count * sizeof(float)) {
            return false;
        }
        missing -= count;
        pending.resize(pending.size() + count);
        std::memcpy(&pending[pending.size() - count], blob.getBlob(), count * sizeof(float));
        const std::int64_t complete = std::ssize(pending) / headSize;
        activations.setHeads(head, std::span(pending).first(complete * headSize));
        pending.erase(pending.begin(), pending.begin() + complete * headSize);
        head += complete;
    }
    return missing == 0;
}

std::optional<Array> loadActivations(Database& database, const std::string& key,
                                     const Shape& shape) {
    Activations activations = Array::zeros(shape);
    if (!loadActivations(database, key, activations)) {
        return std::nullopt;
    }
    return std::move(activations).whole();
}

std::int64_t dropActivations(Database& database) {
    const std::int64_t bytes =
        database.execAndGet("SELECT coalesce(sum(length(data)), 0) FROM activations").getInt64();
    try {
        database.exec("DELETE FROM activations");
    } catch (const SQLite::Exception& error) {
        if (!isOutOfRoom(error)) {
            throw;
        }
        // The journal needs as much room as is freed, and each chunk makes room for the next.
        while (database.exec("DELETE FROM activations "
                             "WHERE rowid = (SELECT max(rowid) FROM activations)") > 0) {
        }
    }
    return bytes + dropVocabularyVectors(database);
}

} // namespace headway
