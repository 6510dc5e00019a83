#pragma once

#include "core/model/activations.h"
#include "core/model/compute.h"
#include "core/model/site.h"
#include "sessions/store/session_file.h"

#include <optional>
#include <string>
#include <vector>

namespace headway {

struct PooledText;

/// All that activations depend on. The texts are those that the model reads, template included.
std::string activationsKey(const std::string& modelFingerprint, Precision precision,
                           const std::vector<std::string>& texts);
/// For any other reading than the last token of a text with its default special tokens.
std::string pooledActivationsKey(const std::string& modelFingerprint, Precision precision,
                                 const std::vector<PooledText>& texts);
/// From either of those keys, which are the heads'.
std::string activationsKeyAt(Site site, const std::string& key);

void storeActivations(Database& database, const std::string& key, const Activations& activations);
/// Whether any are stored under the key.
bool hasActivations(Database& database, const std::string& key);
/// Fills `activations`, and returns whether all of them were there.
bool loadActivations(Database& database, const std::string& key, Activations& activations);
/// The same in memory.
std::optional<Array> loadActivations(Database& database, const std::string& key,
                                     const Shape& shape);
/// Returns the bytes freed.
std::int64_t dropActivations(Database& database);

} // namespace headway
