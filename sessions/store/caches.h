#pragma once

#include "sessions/shard.h"
#include "sessions/store/session_file.h"

// Carries what one session has computed into another. All of it is keyed by what it depends on, so
// nothing that is carried can stand in for anything else. What the target has already stays.

namespace headway {

/// Where a shard keeps its rows of the activations of `key`.
std::string partKey(const std::string& key, const Shard& shard);

/// All but shards' parts.
void copyActivations(Database& from, Database& to);
/// The measurements, and the finished runs that hold a fine-tuning's scores.
void copyMeasurements(Database& from, Database& to);
/// How many of both the session holds.
std::int64_t countMeasurements(Database& database);

/// Keeps a checksum of each row of activations and measurements, among the measurements.
void storeChecksums(Database& database);
/// Whether the rows that have a checksum, and are still there, match it.
bool matchesChecksums(Database& database);

} // namespace headway
