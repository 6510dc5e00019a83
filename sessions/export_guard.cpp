#include "sessions/export_guard.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/sources.h"
#include "sessions/run_settings.h"
#include "sessions/store/runs.h"

#include <algorithm>

namespace headway {
namespace fs = std::filesystem;
namespace {

/// Also where no such file lies yet: a new model.safetensors would hide a pytorch_model.bin.
bool isPartOfAModel(const Path& file) {
    static const std::vector<std::string> names{"config.json",         "generation_config.json",
                                                "model.safetensors",   "pytorch_model.bin",
                                                "tokenizer.json",      "tokenizer_config.json",
                                                "tokenizer.model",     "vocab.json",
                                                "vocab.txt",           "merges.txt",
                                                "added_tokens.json",   "special_tokens_map.json",
                                                "chat_template.jinja", "chat_template.json"};
    std::error_code absent;
    const Path folder = file.parent_path();
    const std::string name = file.filename().string();
    // The hub's cache keeps the content apart from the names.
    if (folder.filename() == "blobs" && fs::exists(folder.parent_path() / "snapshots", absent)) {
        return true;
    }
    if (!fs::exists(folder / "config.json", absent)) {
        return false;
    }
    for (const char* index : {"model.safetensors.index.json", "pytorch_model.bin.index.json"}) {
        if (name == index || (fs::exists(folder / index, absent) &&
                              readFile(folder / index).find(dumpJson(name)) != std::string::npos)) {
            return true;
        }
    }
    return std::ranges::count(names, name) > 0;
}

/// Whether a run's request names the file, or a folder of data that holds it.
bool reads(const RunRecord& run, const Path& file) {
    return std::ranges::any_of(settingsOf(run), [&](const RunSetting& setting) {
        // Runs record absolute paths, and an audit writes its data as NAME=PATH.
        const std::string& value = setting.value;
        const Path source = value.substr(value.starts_with('/') ? 0 : value.find("=/") + 1);
        std::error_code different;
        return source.is_absolute() &&
               (fs::equivalent(source, file, different) ||
                (setting.name.starts_with("data") && hasExtension(file, tableExtensions()) &&
                 fs::equivalent(source, file.parent_path(), different)));
    });
}

} // namespace

void requireNotASource(const Workbench& workbench, const Path& file) {
    requireNotASource(workbench.session().path(), listRuns(workbench.database()), file);
}

void requireNotASource(const Path& session, const std::vector<RunRecord>& runs, const Path& file) {
    std::error_code absent;
    if (fs::equivalent(file, session, absent)) {
        throw InputError(file.string() + " is the session itself.", "Export to another file.");
    }
    const Path named = fs::absolute(file, absent);
    const Path target = fs::weakly_canonical(named, absent);
    if (isPartOfAModel(named) || isPartOfAModel(target)) {
        throw InputError(file.string() + " is one of a model's own files.",
                         "Export to another file.");
    }
    if (!fs::exists(target, absent)) {
        return;
    }
    for (const RunRecord& run : runs) {
        if (reads(run, target)) {
            throw InputError(concat(file.string(), " is what run ", run.id, " read."),
                             "Export to another place.");
        }
    }
}

} // namespace headway
