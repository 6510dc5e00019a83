#include "sessions/exporting.h"

#include "core/base/names.h"
#include "core/base/version.h"
#include "core/export/safetensors_writer.h"
#include "core/model/capture.h"
#include "core/model/language_model.h"
#include "sessions/probing.h"
#include "sessions/request_json.h"

namespace headway {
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

} // namespace

void requireNotTheSession(const Workbench& workbench, const Path& file) {
    std::error_code different;
    if (std::filesystem::equivalent(file, workbench.session().path(), different)) {
        throw InputError(file.string() + " is the session itself.", "Export to another file.");
    }
}

void exportProbes(Workbench& workbench, const ProbeRun& run, const ModelChoice& model,
                  const Path& file, const Progress& progress) {
    requireNotTheSession(workbench, file);
    const Array activations = probingActivations(workbench, run, model, progress);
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
    writer.addSwapped("activations", activations, grid.count(), std::ssize(labels),
                      {std::ssize(labels), grid.layers, grid.heads, grid.width});
    writer.add("labels", labels);
    writer.add("groups", groups);
    writer.add("split", split);
    writer.write(file);
}

std::vector<HeadSetting> exportVectors(Workbench& workbench, const ProbeRun& run,
                                       const ModelChoice& model, const Steering& steering,
                                       std::uint64_t seed, const Path& file,
                                       const Progress& progress) {
    requireNotTheSession(workbench, file);
    std::vector<HeadSetting> heads = chosenHeads(steering, run.result);
    const Directions directions =
        steeringDirections(workbench, run, model, steering.direction, seed, progress);
    const Array shift = steeringShift(steering, run.result, directions);
    SafetensorsWriter writer = writerFor(run);
    writer.describe("steering", toJsonText(steering.resolvedFor(run.result.grid)));
    writer.describe("seed", std::to_string(seed));
    writer.describe("sigma_source", nameOf(directions.source));
    writer.add("shift", shift);
    writer.write(file);
    return heads;
}

TokenIds exportCapture(Workbench& workbench, const CaptureRequest& request, const Path& file,
                       const Progress& progress) {
    requireNotTheSession(workbench, file);
    const ProbeRunPtr& probes = request.probes;
    Array shift;
    if (probes) {
        shift =
            steeringShift(request.steering, probes->result,
                          steeringDirections(workbench, *probes, request.model,
                                             request.steering.direction, request.seed, progress));
    }
    const auto model = probes ? probedModel(workbench, *probes, request.model, progress)
                              : workbench.model(request.model, progress);
    TokenIds ids = model->encode(request.text, "The text");
    const std::int64_t length = std::ssize(ids);
    const PassResult result =
        captureText(model->decoder, ids, probes ? &shift : nullptr,
                    request.steering.positions == Positions::All ? 0 : length - 1, progress);

    const HeadGrid& grid = model->grid();
    const std::vector<std::int64_t> inputIds(ids.begin(), ids.end());
    SafetensorsWriter writer = writerFor(model->choice.name, model->fingerprint);
    writer.add("input_ids", inputIds);
    writer.add("logits", result.logits);
    writer.addSwapped("heads", result.heads, length, grid.layers,
                      {grid.layers, length, grid.heads, grid.width});
    writer.write(file);
    return ids;
}

} // namespace headway
