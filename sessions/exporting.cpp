#include "sessions/exporting.h"

#include "core/base/names.h"
#include "core/base/version.h"
#include "core/export/safetensors_writer.h"
#include "core/model/capture.h"
#include "core/model/encoder_model.h"
#include "core/model/language_model.h"
#include "core/model/site_grid.h"
#include "core/steer/added_concepts.h"
#include "sessions/concepts.h"
#include "sessions/export_guard.h"
#include "sessions/importing.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"
#include "sessions/request_json.h"
#include "sessions/store/runs.h"
#include "sessions/vector_export.h"

namespace headway {

namespace embedded {
std::string_view steeringSnippet();
} // namespace embedded

namespace {

SafetensorsWriter writerFor(const std::string& model, const std::string& fingerprint) {
    SafetensorsWriter writer;
    writer.describe("headway_version", std::string(productVersion()));
    writer.describe("model", model);
    writer.describe("model_fingerprint", fingerprint);
    return writer;
}

SafetensorsWriter writerFor(const ProbeRun& run) {
    SafetensorsWriter writer = writerFor(run.request.model.name, run.modelFingerprint);
    writer.describe("data", run.data.title);
    writer.describe("data_fingerprint", run.data.fingerprint());
    writer.describe("probe_seed", std::to_string(run.request.seed));
    return writer;
}

/// `heads` is [T, L, H, d]. An empty array is left out.
void writeCapture(SafetensorsWriter writer, const TokenIds& ids, const Array& heads,
                  const Array& logits, const Array& hidden, const Path& file) {
    const std::vector<std::int64_t> inputIds(ids.begin(), ids.end());
    const Shape& shape = heads.shape;
    writer.add("input_ids", inputIds);
    writer.addSwapped("heads", heads, shape[0], shape[1], {shape[1], shape[0], shape[2], shape[3]});
    if (!logits.values.empty()) {
        writer.add("logits", logits);
    }
    if (!hidden.values.empty()) {
        writer.add("hidden", {hidden.shape.front(), hidden.shape.back()}, hidden.values.data());
    }
    writer.write(file);
}

TokenIds captureEncoded(const EncoderModel& model, const std::string& text, const Path& file) {
    TokenIds ids = model.encode(text, "The text");
    const EncoderResult result =
        model.encoder.forward({&ids, 1}, {.heads = true,
                                          .logits = model.encoder.hasMaskedHead(),
                                          .layers = {model.spec().grid.layers - 1}});
    writeCapture(writerFor(model.choice.name, model.fingerprint), ids, result.heads, result.logits,
                 result.states, file);
    return ids;
}

void requireNotAnAddedVector(const Workbench& workbench, const Steering& steering,
                             const Path& file) {
    for (const AddedConcept& added : activeConcepts(steering)) {
        const std::optional<RunRecord> run = findRun(workbench.database(), added.run);
        std::error_code different;
        if (run && run->kind == RunKind::Vector &&
            std::filesystem::equivalent(fromJsonText<VectorRequest>(run->request).file, file,
                                        different)) {
            throw InputError(file.string() + " is a vector that this export is made from.",
                             "Export to another file.");
        }
    }
}

} // namespace

void requireNotTheSession(const Workbench& workbench, const Path& file) {
    requireNotASource(workbench.session().path(), {}, file);
}

void exportProbes(Workbench& workbench, const ProbeRun& run, const ModelChoice& model,
                  const Path& file, const Progress& progress) {
    requireNotASource(workbench, file);
    const Activations activations = probedActivations(workbench, run, model, progress);
    std::vector<std::int64_t> labels;
    std::vector<std::int64_t> groups;
    std::vector<std::int64_t> split;
    for (std::size_t row = 0; row < run.split.size(); ++row) {
        labels.push_back(run.data.examples[row].label);
        groups.push_back(run.data.examples[row].group);
        split.push_back(static_cast<std::int64_t>(run.split[row]));
    }
    const HeadGrid& grid = run.result.grid;
    SafetensorsWriter writer = writerFor(run);
    writer.describe("template", nameOf(run.request.form));
    writer.describe("site", nameOf(run.result.site));
    writer.describe("pooling", nameOf(poolingOf(run)));
    writer.addStreamed("activations", "F32",
                       {std::ssize(labels), grid.layers, grid.heads, grid.width}, sizeof(float),
                       [&](std::ostream& out) {
                           for (std::int64_t row = 0; row < std::ssize(labels); ++row) {
                               const Array heads = activations.row(row);
                               out.write(reinterpret_cast<const char*>(heads.values.data()),
                                         std::ssize(std::as_bytes(std::span(heads.values))));
                           }
                       });
    writer.add("labels", labels);
    writer.add("groups", groups);
    writer.add("split", split);
    writer.write(file);
}

std::vector<HeadSetting> exportVectors(Workbench& workbench, const ProbeRun& run,
                                       const ModelChoice& model, const Steering& steering,
                                       std::uint64_t seed, const Path& file,
                                       const Progress& progress) {
    exportShift(workbench, &run, model, steering, seed, file, progress);
    return chosenHeads(steering, run.result);
}

void exportShift(Workbench& workbench, const ProbeRun* run, const ModelChoice& model,
                 const Steering& steering, std::uint64_t seed, const Path& file,
                 const Progress& progress) {
    requireNotASource(workbench, file);
    requireNotAnAddedVector(workbench, steering, file);
    const Array shift = wholeShift(workbench, run, model, steering, seed, progress);
    if (shift.values.empty()) {
        throw InputError("There is no steering to export.", "Probe first, or add a concept.");
    }
    SafetensorsWriter writer;
    if (run != nullptr) {
        writer = writerFor(*run);
        const Directions directions =
            steeringDirections(workbench, *run, model, steering.direction, seed, progress);
        writer.describe("sigma_source", nameOf(directions.source));
        writer.describe("steering", toJsonText(steering.resolvedFor(run->result.grid)));
    } else {
        const auto loaded = workbench.model(model, progress);
        writer = writerFor(loaded->choice.name, loaded->fingerprint);
        writer.describe("steering", toJsonText(steering));
    }
    writer.describe("description", describeWhole(workbench.database(), run, steering));
    writer.describe("seed", std::to_string(seed));
    writer.describe("site", nameOf(siteOf(shift)));
    writer.add("shift", shift);
    writer.write(file);
}

Path writeSnippetBeside(const Path& file) {
    namespace fs = std::filesystem;
    const std::string_view code = embedded::steeringSnippet();
    Path place = file.parent_path() / "headway_steering.py";
    for (int copy = 2; fs::exists(fs::symlink_status(place)); ++copy) {
        if (fs::is_regular_file(place) && readFile(place) == code) {
            return place;
        }
        place.replace_filename(concat("headway_steering_", copy, ".py"));
    }
    writeFile(place, code);
    return place;
}

TokenIds exportCapture(Workbench& workbench, const CaptureRequest& request, const Path& file,
                       const Progress& progress) {
    requireNotASource(workbench, file);
    requireNotAnAddedVector(workbench, request.steering, file);
    const ProbeRunPtr& probes = request.probes;
    if (!probes && request.steering.added.empty() && isEncoder(request.model, progress)) {
        return captureEncoded(*workbench.encoder(request.model, progress), request.text, file);
    }
    const Array shift = wholeShift(workbench, probes.get(), request.model, request.steering,
                                   request.seed, progress);
    const auto model = probes ? probedModel(workbench, *probes, request.model, progress)
                              : workbench.model(request.model, progress);
    TokenIds ids = model->encode(request.text, "The text");
    const std::int64_t length = std::ssize(ids);
    const PassResult result =
        captureText(model->decoder, ids, shift.values.empty() ? nullptr : &shift,
                    request.steering.positions == Positions::All ? 0 : length - 1, progress);

    writeCapture(writerFor(model->choice.name, model->fingerprint), ids, result.heads,
                 result.logits, {}, file);
    return ids;
}

} // namespace headway
