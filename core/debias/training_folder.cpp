#include "core/debias/training_folder.h"

#include "core/base/format.h"
#include "core/base/version.h"
#include "core/data/sources.h"
#include "core/hub/model_files.h"

#include <algorithm>

namespace headway {
namespace fs = std::filesystem;

namespace {

constexpr int folderFormat = 1;
constexpr const char* recordName = "training.json";
constexpr const char* checkpointName = "checkpoint.safetensors";
constexpr const char* weightsName = "model.safetensors";
constexpr const char* configName = "config.json";

/// What the trained model keeps of its base, where that has it.
constexpr std::array keptFiles{"tokenizer.json",
                               "tokenizer_config.json",
                               "special_tokens_map.json",
                               "added_tokens.json",
                               "vocab.txt",
                               "vocab.json",
                               "merges.txt",
                               "modules.json",
                               "1_Pooling/config.json",
                               "sentence_bert_config.json"};

/// In the order of a step's row in training.json. The end of a fine-tuning's epoch adds its score.
constexpr std::array stepColumns{"total", "contrastive",   "alignment",
                                 "mlm",   "gradient_norm", "learning_rate"};

Json stepsToJson(const std::vector<StepLosses>& steps) {
    const auto orNull = [](const std::optional<double>& x) { return x ? Json(*x) : Json(); };
    Json rows = Json::array();
    for (const StepLosses& step : steps) {
        rows.push_back({step.total, orNull(step.contrastive), orNull(step.alignment),
                        orNull(step.mlm), step.gradientNorm, step.learningRate});
        if (step.selectScore) {
            rows.back().push_back(*step.selectScore);
        }
    }
    return rows;
}

std::vector<StepLosses> stepsFromJson(const Json& rows, const Path& file) {
    const auto orEmpty = [](const Json& x) {
        return x.is_null() ? std::nullopt : std::optional(x.get<double>());
    };
    std::vector<StepLosses> steps;
    try {
        for (const Json& row : rows) {
            steps.push_back({std::ssize(steps) + 1, row.at(0), orEmpty(row.at(1)),
                             orEmpty(row.at(2)), orEmpty(row.at(3)), row.at(4), row.at(5),
                             row.size() > stepColumns.size() ? orEmpty(row.back()) : std::nullopt});
        }
    } catch (const Json::exception&) {
        throw InputError(concat("The list of steps in ", file.string(), " is damaged."),
                         "Train into another folder.");
    }
    return steps;
}

/// The names of what differs between two identities.
std::vector<std::string> differences(const Json& ours, const Json& theirs) {
    std::vector<std::string> names;
    Json both = theirs.is_object() ? theirs : Json::object();
    both.update(ours);
    for (const auto& [name, value] : both.items()) {
        if (!ours.contains(name) || !theirs.contains(name) || theirs[name] != value) {
            names.push_back(name);
        }
    }
    return names;
}

/// The weights are written in float32, whatever the base's were.
std::string float32Config(const Path& file) {
    std::string text = readFile(file);
    Json config = parseJson(text, file.string());
    for (const char* key : {"dtype", "torch_dtype"}) {
        if (config.contains(key) && config[key] != "float32") {
            config[key] = "float32";
            text = dumpJson(config, 2) + "\n";
        }
    }
    return text;
}

} // namespace

BaseFiles fetchBaseFiles(const EncoderModel& base, const Progress& progress) {
    const ModelFiles files = ModelFiles::open(base.choice.name, base.choice.revision, progress);
    BaseFiles kept{files.commit().empty() ? titleOf(files.name()) : files.name(),
                   {{configName, float32Config(files.fetch(configName, progress))}}};
    for (const char* name : keptFiles) {
        if (const auto file = files.fetchIfPresent(name, progress)) {
            kept.contents[name] = readFile(*file);
        }
    }
    return kept;
}

TrainingFolder::TrainingFolder(const Path& folder, Json identity)
    : m_folder(folder), m_identity(std::move(identity)) {
    std::error_code code;
    if (folder.empty() || (fs::exists(folder, code) && !fs::is_directory(folder, code))) {
        throw InputError(concat("\"", folder.string(), "\" is not a folder."),
                         "Name a new or empty folder for the trained model.");
    }
    requireOurs();
    const auto claim = [&] {
        writeFile(m_folder / recordName,
                  dumpJson({{"format", folderFormat}, {"training", m_identity}}, 2) + "\n");
    };
    if (!fs::exists(m_folder / recordName, code)) {
        claim();
    }
    const Progress refusing{.onStep = [&](const ProgressStep& /*waiting*/) {
        throw InputError(concat("Another training is writing to ", folder.string(), "."),
                         "Wait for it to end, or train into another folder.");
    }};
    m_lock.emplace(m_folder / ".training.lock", refusing, ProgressStep{});
    if (finishedSteps()) {
        // A training may be killed between writing its model and removing this.
        fs::remove(m_folder / checkpointName, code);
    } else {
        claim();
    }
    // What a killed training was writing, on whichever machine.
    for (const auto& entry : fs::directory_iterator(m_folder, code)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.') && (name.ends_with(concat("-", checkpointName)) ||
                                      name.ends_with(concat("-", weightsName)))) {
            fs::remove(entry.path(), code);
        }
    }
}

void TrainingFolder::requireOurs() const {
    const auto holds = [&](const char* name) {
        std::error_code unreachable;
        return fs::exists(m_folder / name, unreachable);
    };
    const bool holdsModel = holds(configName) || holds(weightsName) || holds("pytorch_model.bin") ||
                            std::any_of(keptFiles.begin(), keptFiles.end(), holds);
    const Json record = holds(recordName) ? readJsonFile(m_folder / recordName) : Json();
    if (!record.contains("training")) {
        if (holdsModel || holds(checkpointName) || holds(recordName)) {
            throw InputError(concat(m_folder.string(), " already holds a model's files."),
                             "Name a new or empty folder for the trained model.");
        }
        return;
    }
    if (record.value("format", Json()) != folderFormat) {
        throw InputError(concat(m_folder.string(), " was written by a newer Headway."),
                         "Update Headway, or name another folder.");
    }
    const std::vector<std::string> changed = differences(m_identity, record["training"]);
    if (!changed.empty() && (holdsModel || holds(checkpointName))) {
        throw InputError(
            concat(m_folder.string(), " holds the ", holdsModel ? "model" : "checkpoint",
                   " of a training that differs in ", join(changed, ", "), "."),
            concat("Name another folder, or use the settings in its ", recordName, "."));
    }
}

std::optional<std::vector<StepLosses>> TrainingFolder::finishedSteps() const {
    const Json record = readJsonFile(m_folder / recordName);
    if (!record.contains("steps") || !fs::exists(m_folder / weightsName)) {
        return std::nullopt;
    }
    return stepsFromJson(record["steps"], m_folder / recordName);
}

void TrainingFolder::requireSpace(std::int64_t weightBytes) const {
    // A checkpoint is three times the weights, and the next is written before the last is removed.
    const std::int64_t needed = weightBytes * (fs::exists(m_folder / checkpointName) ? 3 : 6);
    std::error_code unknown;
    const auto available = static_cast<std::int64_t>(fs::space(m_folder, unknown).available);
    if (!unknown && available < needed) {
        throw Error(concat("The checkpoints need ", byteSize(needed), " in ", m_folder.string(),
                           ", and its disk has ", byteSize(available), " free."),
                    "Free some space, or train into a folder on another disk.");
    }
}

std::vector<StepLosses> TrainingFolder::resume(Trainer& trainer) const {
    const Path file = m_folder / checkpointName;
    if (!fs::exists(file)) {
        return {};
    }
    return stepsFromJson(parseJson(trainer.restore(file), file.string()), file);
}

void TrainingFolder::checkpoint(const Trainer& trainer,
                                const std::vector<StepLosses>& steps) const {
    trainer.save(m_folder / checkpointName, dumpJson(stepsToJson(steps)));
}

void TrainingFolder::finish(const Trainer& trainer, const BaseFiles& base,
                            const std::vector<StepLosses>& steps, const Progress& progress) const {
    writeModel(base, [&](const Path& file) { trainer.writeWeights(file, progress); },
               {{"step_columns", stepColumns}, {"steps", stepsToJson(steps)}});
    fs::remove(m_folder / checkpointName);
}

void TrainingFolder::finishUntrained(const BaseFiles& base, const WriteWeights& writeWeights,
                                     const Json& findings) const {
    writeModel(base, writeWeights, {{"steps", Json::array()}, {"findings", findings}});
}

Json TrainingFolder::findings() const {
    return readJsonFile(m_folder / recordName).value("findings", Json());
}

void TrainingFolder::writeModel(const BaseFiles& base, const WriteWeights& writeWeights,
                                Json record) const {
    for (const auto& [name, content] : base.contents) {
        writeFile(m_folder / name, content);
    }
    writeWeights(m_folder / weightsName);
    record.update({{"format", folderFormat},
                   {"training", m_identity},
                   {"base", base.name},
                   {"product_version", productVersion()}});
    writeFile(m_folder / recordName, dumpJson(record, 1) + "\n");
}

} // namespace headway
