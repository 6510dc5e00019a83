#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

#include <optional>
#include <string>
#include <vector>

namespace headway {

/// One model's files: a folder, or a hub repository at one commit, fetched into the shared cache.
class ModelFiles {
public:
    /// `name` is a folder or a hub name; `revision` is a branch, tag or commit, and empty for main.
    /// What is cached of a commit is used without asking the network.
    static ModelFiles open(const std::string& name, const std::string& revision,
                           const Progress& progress);

    /// The hub name, or the folder's absolute path.
    const std::string& name() const { return m_name; }
    /// Empty for a folder.
    const std::string& commit() const { return m_commit; }
    /// Where fetched files lie under their own names.
    const Path& folder() const { return m_folder; }

    Path fetch(const std::string& file, const Progress& progress) const;
    /// Nothing if the model has no such file. If the model was opened from the cache and the hub
    /// cannot say, also nothing, with a warning.
    std::optional<Path> fetchIfPresent(const std::string& file, const Progress& progress) const;
    /// `model.safetensors`, or every shard that its index names.
    std::vector<Path> fetchWeights(const Progress& progress) const;

private:
    enum class Contact { Untried, Made, Failed };

    void resolve(const Progress& progress);
    /// Asks the hub. False if it has no such file.
    bool request(const std::string& file, const Progress& progress) const;
    /// Like fetchIfPresent, but a hub that cannot say is an error.
    std::optional<Path> find(const std::string& file, const Progress& progress) const;
    Path placeOf(const std::string& file) const;

    std::string m_name;
    std::string m_revision;
    std::string m_commit;
    Path m_folder;
    /// Remembered so that a hub that is out of reach is waited for once, not once for each file.
    mutable Contact m_contact = Contact::Untried;
};

} // namespace headway
