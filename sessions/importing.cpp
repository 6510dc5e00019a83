#include "sessions/importing.h"

#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/language_model.h"
#include "core/model/site_grid.h"
#include "core/steer/vector_file.h"
#include "sessions/model_labels.h"
#include "sessions/request_json.h"
#include "sessions/store/runs.h"

#include <algorithm>

namespace headway {
namespace {

/// A fingerprint is of the files' content, so it holds wherever they lie. Without one, only a name
/// can be compared.
bool isForAnother(const VectorFile& vector, const LanguageModel& model) {
    if (!vector.modelFingerprint.empty()) {
        return vector.modelFingerprint != model.fingerprint;
    }
    return !vector.model.empty() && asciiLower(shortModelName(vector.model)) !=
                                        asciiLower(shortModelName(model.choice.name));
}

void requireFit(const VectorFile& vector, const LanguageModel& model, const VectorRequest& request,
                const Progress& progress) {
    const Site site = siteOf(vector.shift);
    const std::string& name = model.choice.name;
    const std::string maker = vector.model.empty() ? "another model" : vector.model;
    if (const Shape shape = shiftShapeAt(site, gridAt(site, model.decoder.spec()));
        vector.shift.shape != shape) {
        throw InputError(concat("The vector in ", request.file, " has the shape ",
                                shapeText(vector.shift.shape), ", and ", name, " needs ",
                                shapeText(shape),
                                site == Site::Heads ? " (layers, heads, head width)."
                                                    : " (layers, hidden size)."),
                         concat("It was made for ", maker, ": steer that one, with --model."));
    }
    if (isForAnother(vector, model)) {
        const std::string fact = concat(
            "The vector in ", request.file, " was made for ", maker,
            vector.modelFingerprint.empty()
                ? concat(", not for ", name, ".")
                : concat(", and the weights, config.json or tokenizer of ", name, " differ."));
        if (!request.anyModel) {
            throw OtherModelError(fact, "Steer its own model with --model. To use it on a "
                                        "fine-tuned or converted copy, run `headway import vectors "
                                        "--any-model`, and then name it with --concept.");
        }
        progress.warn(fact + " It may mean something else there.");
    } else if (vector.modelFingerprint.empty()) {
        progress.warn(concat(request.file,
                             " has no model fingerprint, so only its shape shows that "
                             "it suits ",
                             name, "."));
    }
}

int shiftedHeads(const Array& shift) {
    const std::int64_t width = shift.shape.back();
    const Array heads{{std::ssize(shift.values) / width, width}, shift.values};
    int count = 0;
    for (std::int64_t head = 0; head < heads.shape.front(); ++head) {
        count += std::ranges::all_of(heads.row(head), std::logical_not<>()) ? 0 : 1;
    }
    return count;
}

} // namespace

ConceptRecord importVector(Workbench& workbench, const VectorRequest& request,
                           const Progress& progress) {
    RunRecorder recorder(workbench.session(), RunKind::Vector);
    // The file first: its faults show without a download.
    const VectorFile vector = readVectorFile(request.file);
    workbench.forgetFolderModel();
    const auto model = workbench.model(request.model, progress);
    requireFit(vector, *model, request, progress);
    const int heads = shiftedHeads(vector.shift);
    if (heads == 0) {
        progress.warn(
            concat("The vector in ", request.file, " is all zeros, and changes nothing."));
    }

    const Path file = std::filesystem::absolute(request.file).lexically_normal();
    const std::string_view given = trimmed(request.name);
    const std::string name = given.empty() ? file.filename().string() : std::string(given);
    const std::vector<float>& values = vector.shift.values;
    const std::string fingerprint =
        Fingerprint()
            .add({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)})
            .hex();
    std::vector<ConceptRecord> namesakes = listConcepts(workbench.database());
    std::erase_if(namesakes, [&](const ConceptRecord& other) {
        return other.name != name || other.modelFingerprint != model->fingerprint;
    });
    if (!namesakes.empty() && !namesakes.back().isVector) {
        // A command that gives that name an α would suddenly mean a multiple of this vector.
        throw InputError(
            concat("Probe run ", namesakes.back().run, " is already called ", excerpt(name), "."),
            "Give the vector another name.");
    }
    if (!namesakes.empty() && namesakes.back().dataFingerprint == fingerprint &&
        namesakes.back().site == siteOf(vector.shift)) {
        return namesakes.back();
    }

    RunRecord& record = recorder.record();
    record.request =
        toJsonText(VectorRequest{model->choice, file.string(), name, request.anyModel});
    record.model = model->choice.name;
    record.modelFingerprint = model->fingerprint;
    record.dataFingerprint = fingerprint;
    const RunId id = recorder.finish(
        RunStatus::Finished,
        concat(name, ": a vector that shifts ", counted(heads, nounOf(siteOf(vector.shift)))),
        [&](Database& database, RunId run) { storeVector(database, run, name, vector.shift); });
    return loadConcept(workbench.database(), id);
}

} // namespace headway
