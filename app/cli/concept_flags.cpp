#include "app/cli/concept_flags.h"

#include "app/cli/steering_source.h"
#include "core/base/digits.h"
#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/hub/catalogue.h"
#include "sessions/importing.h"

#include <algorithm>

namespace headway::cli {
namespace {

/// The probe run that the command steers by or would: the named one, else the latest. Null if the
/// session has only vectors.
const ConceptRecord* mainConcept(const std::vector<ConceptRecord>& all, const Options& options) {
    const auto main = std::find_if(all.rbegin(), all.rend(), [&](const ConceptRecord& record) {
        return !record.isVector && (!namesProbeRun(options) || record.run == options.run);
    });
    return main == all.rend() ? nullptr : &*main;
}

/// Whether it is a concept of the model that the command will load, as far as names can tell.
bool isOfModel(const ConceptRecord& record, const ConceptRecord& main, const std::string& model) {
    std::error_code notFolders;
    if (!model.empty()) {
        return record.model == model ||
               std::filesystem::equivalent(record.model, model, notFolders);
    }
    return record.modelFingerprint == main.modelFingerprint;
}

/// Whether it is the probe run's name in another case, or what was given to --data for it. A vector
/// is never found this way, since its α means something else.
bool isAliasOf(const ConceptRecord& record, std::string_view name) {
    const CatalogueEntry* entry = findInCatalogue(name);
    const std::string own = asciiLower(record.name);
    return !record.isVector && (own == asciiLower(name) || Path(own).stem() == asciiLower(name) ||
                                (entry != nullptr && entry->title == record.name));
}

/// By its run; else the latest of that name, and of this model and site if there is one.
const ConceptRecord* findConcept(const std::vector<ConceptRecord>& all, std::string_view name,
                                 const Options& options) {
    const ConceptRecord* probed = mainConcept(all, options);
    const ConceptRecord* found = nullptr;
    std::array<bool, 3> best{};
    for (const ConceptRecord& record : all) {
        if (parseNumber<RunId>(name) == record.run) {
            return &record;
        }
        const bool exact = trimmed(record.name) == trimmed(name);
        const ConceptRecord& main = probed != nullptr ? *probed : all.back();
        const std::array fit{isOfModel(record, main, options.model), exact,
                             record.site == main.site};
        if ((exact || isAliasOf(record, trimmed(name))) && fit >= best) {
            found = &record;
            best = fit;
        }
    }
    return found;
}

InputError unknownConcept(const std::vector<ConceptRecord>& all, std::string_view name) {
    std::vector<std::string> names;
    for (const ConceptRecord& record : all) {
        if (std::ranges::count(names, excerpt(record.name)) == 0) {
            names.push_back(excerpt(record.name));
        }
    }
    return {concat("There is no concept ", excerpt(name), "."),
            names.empty() ? "Give the --session in which it was probed or imported."
                          : concat("The session has ", join(names, ", "), ".")};
}

AddedConcept parseConcept(std::string_view flag, const std::vector<ConceptRecord>& all,
                          const Options& options) {
    // A name may hold "=" itself.
    const std::size_t equals =
        findConcept(all, flag, options) != nullptr ? flag.size() : flag.rfind('=');
    const std::string_view name = flag.substr(0, equals);
    const ConceptRecord* record = findConcept(all, name, options);
    if (record == nullptr) {
        throw unknownConcept(all, name);
    }
    AddedConcept added{.run = record->run,
                       .alpha = record->naturalAlpha(),
                       .direction = options.direction.value_or(DirectionKind::MassMean)};
    if (equals >= flag.size()) {
        return added;
    }
    std::string_view setting = flag.substr(equals + 1);
    if (const std::size_t at = setting.find('@'); at != std::string_view::npos) {
        added.direction = parseName<DirectionKind>(setting.substr(at + 1));
        setting = setting.substr(0, at);
    }
    const std::size_t colon = setting.find(':');
    const bool givesHeads = colon != std::string_view::npos;
    const std::optional<double> alpha = parseNumber<double>(setting.substr(0, colon));
    added.topK = givesHeads ? parseNumber<int>(setting.substr(colon + 1)) : std::nullopt;
    if (!alpha || (givesHeads && !added.topK)) {
        throw InputError(concat("In --concept ", excerpt(flag), ", ",
                                alpha ? "K is not a whole number." : "α is not a finite number."),
                         "Write it as in politeness=-4.5, or with 8 heads as politeness=-4.5:8.");
    }
    if (givesHeads && record->isVector) {
        throw InputError(concat(excerpt(record->name), " is a vector, whose heads are fixed."),
                         "Give only its multiple, with no :K.");
    }
    added.alpha = *alpha;
    return added;
}

} // namespace

bool steersLatestRun(const Options& options) {
    return options.alpha || options.heads || (options.concepts.empty() && options.vectors.empty());
}

ProbeRunPtr mainRun(Context& context) {
    return steersLatestRun(context.options) ? chosenProbeRun(context) : nullptr;
}

void importVectorFlags(Context& context) {
    for (const std::string& flag : context.options.vectors) {
        // A file's name may hold "=" too.
        std::error_code absent;
        const std::size_t equals =
            std::filesystem::exists(flag, absent) ? std::string::npos : flag.rfind('=');
        const std::string scale = equals == std::string::npos ? "1" : flag.substr(equals + 1);
        if (!parseNumber<double>(scale)) {
            throw InputError(concat("--vector ", flag,
                                    " is no file, and what follows its \"=\" is no finite number."),
                             "Write it as in steering.safetensors=0.5.");
        }
        const ConceptRecord record = importVector(
            context.workbench, {context.model(), flag.substr(0, equals)}, context.progress());
        context.options.concepts.push_back(concat(record.run, "=", scale));
    }
    context.options.vectors.clear();
}

std::vector<AddedConcept> addedConcepts(const Context& context) {
    const Options& options = context.options;
    if (!options.vectors.empty()) {
        throw InputError("This command cannot take --vector.",
                         "Run `headway import vectors`, and then name it with --concept.");
    }
    std::vector<AddedConcept> added;
    if (options.concepts.empty()) {
        return added;
    }
    const std::vector<ConceptRecord> all = listConcepts(context.workbench.database());
    const ConceptRecord* main = mainConcept(all, options);
    for (const std::string& flag : options.concepts) {
        added.push_back(parseConcept(flag, all, options));
        if (steersLatestRun(options) && main != nullptr && main->run == added.back().run) {
            context.progress().warn(
                concat(excerpt(main->name),
                       " is steered twice: by --concept, and as the main probe run by --alpha or "
                       "--heads."));
        }
    }
    return added;
}

} // namespace headway::cli
