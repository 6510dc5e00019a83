#include "sessions/model_exports.h"

#include "core/base/names.h"
#include "core/data/sources.h"
#include "core/eval/drift.h"
#include "core/export/baked_settings.h"
#include "core/export/baked_weights.h"
#include "core/export/control_vector.h"
#include "core/export/residual_shift.h"
#include "core/export/staged_folder.h"
#include "core/model/site_grid.h"
#include "core/steer/added_concepts.h"
#include "sessions/concepts.h"
#include "sessions/export_guard.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"
#include "sessions/store/vectors.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

using ModelPtr = std::shared_ptr<const LanguageModel>;

/// Few, since their logits are held while the export is loaded.
constexpr int verifiedDocuments = 4;
constexpr std::size_t averagedDocuments = 8;

/// The model's files and spec, which tell whether it can be exported before it is loaded.
struct Source {
    Source(const SteeringExport& request, const Progress& progress)
        : files(ModelFiles::open(request.model.name, request.model.revision, progress)),
          config(files.fetch("config.json", progress)), spec(readSpec(config, files.name())) {
        if (request.probes) {
            requireSteerable(*request.probes);
        }
    }

    ModelFiles files;
    Path config;
    ModelSpec spec;
};

ExportedConcept conceptOf(const ProbeRun& run, const Steering& steering) {
    ExportedConcept part{.name = run.conceptName(),
                         .alpha = steering.strength(),
                         .direction = nameOf(steering.direction),
                         .data = run.data.title,
                         .credit = run.data.credit,
                         .rows = std::ssize(run.data.examples),
                         .splitSeed = run.request.seed,
                         .form = nameOf(run.request.form),
                         .pooling = nameOf(poolingOf(run)),
                         .positive = className(run.request, 1)};
    for (const HeadId head : steeredHeads(steering, run)) {
        const double scale = steering.settingOf(head).scale;
        const std::string label = run.result.label(head);
        part.heads.push_back(scale == 1 ? label : concat(label, ":", scale));
    }
    return part;
}

std::vector<ExportedConcept> conceptsOf(Workbench& workbench, const SteeringExport& request) {
    std::vector<ExportedConcept> parts;
    if (request.probes) {
        parts.push_back(conceptOf(*request.probes, request.steering));
    }
    for (const AddedConcept& added : activeConcepts(request.steering)) {
        const ConceptRecord stored = loadConcept(workbench.database(), added.run);
        parts.push_back(stored.isVector
                            ? ExportedConcept{stored.name, added.alpha}
                            : conceptOf(*workbench.probeRun(added.run), steeringOf(added)));
    }
    return parts;
}

/// The live model with its shift, and a record of both.
struct Steered {
    Steered(Workbench& workbench, const SteeringExport& request, const Progress& progress)
        : shift(wholeShift(workbench, request.probes.get(), request.model, request.steering,
                           request.seed, progress)) {
        if (shift.values.empty()) {
            throw InputError("There is no steering to export.",
                             "Probe the model, or import a vector, first.");
        }
        model = request.probes ? probedModel(workbench, *request.probes, request.model, progress)
                               : workbench.model(request.model, progress);
        const ModelChoice& choice = model->choice;
        record.base = choice.revision.empty() ? titleOf(choice.name) : choice.name;
        record.commit = choice.revision;
        record.fingerprint = model->fingerprint;
        record.concepts = conceptsOf(workbench, request);
        record.seed = request.seed;
        record.precision = nameOf(choice.compute.precision);
        record.site = siteOf(shift);
        const HeadGrid grid = gridAt(record.site, model->decoder.spec());
        for (int i = 0; i < grid.count(); ++i) {
            if (!isZero(std::span(shift.values).subspan(i * grid.width, grid.width))) {
                record.heads.push_back(record.site == Site::Heads ? grid.at(i).name()
                                                                  : concat("L", i));
            }
        }
        record.notes.emplace_back(
            record.heads.empty()
                ? concat("No ", nounOf(record.site), " is shifted, so this export steers nothing.")
                : "Every position is shifted, the prompt's too, as with --positions all.");
    }

    std::vector<TokenIds> documentsOf(const std::string& text, int count,
                                      const Progress& progress) {
        const Corpus corpus = loadCorpus(text, progress);
        record.text = corpus.title;
        TextSample sample = sampleText(*model, corpus, count);
        for (const std::string& note : sample.notes) {
            progress.warn(note);
        }
        return std::move(sample.documents);
    }

    Array shift;
    ModelPtr model;
    ExportRecord record;
};

/// What a model makes of a text, apart from its weights.
auto textHandling(const LanguageModel& model) {
    return std::tuple(model.tokenizer.encode(" Is the café's 2nd floor\n\n  above 1,234 m?"),
                      model.chatTemplate ? model.chatTemplate->source : "", model.stopTokens);
}

/// Outside float32 the two models round in different places, which is no fault of the files.
double mostKl(const Fidelity& fidelity, Precision precision) {
    const double effect = fidelity.unsteeredKl.value;
    return precision == Precision::Float32 ? 1e-6 + 1e-4 * effect : 0.05 + 0.05 * effect;
}

/// Lets go of the live model, and measures the one in `folder` against it.
void verifyBaked(Workbench& workbench, Steered& live, const Path& folder, int context,
                 const Progress& progress) {
    const std::string stage = "Verifying the model";
    std::vector<LiveSteering> references;
    for (TokenIds& ids : live.documentsOf(defaultCorpus, verifiedDocuments, progress)) {
        progress.step({stage, std::ssize(references), 2 * verifiedDocuments});
        ids.resize(std::min<std::size_t>(ids.size(), context));
        references.emplace_back(live.model->decoder, std::move(ids), live.shift);
    }
    const auto handling = textHandling(*live.model);
    const Compute compute = live.model->choice.compute;
    live.model.reset();

    const ModelPtr baked = workbench.model({folder.string(), "", compute}, progress);
    workbench.forgetFolderModel();
    std::vector<DocumentFidelity> measured;
    for (const LiveSteering& reference : references) {
        progress.step({stage, verifiedDocuments + std::ssize(measured), 2 * verifiedDocuments});
        measured.push_back(reference.compare(baked->decoder, nullptr));
    }
    const Fidelity& fidelity = live.record.fidelity = pooled(measured);
    const bool sameText = textHandling(*baked) == handling;
    if (!sameText || fidelity.kl.value > mostKl(fidelity, compute.precision)) {
        throw Error(concat("The baked model failed its verification, and was not kept. ",
                           sameText ? describe(fidelity)
                                    : "Its tokenizer, chat template or stop tokens differ."),
                    "Check that the model's files have not changed since it was loaded, and try "
                    "float32 and a smaller α.");
    }
}

std::string typeName(const std::string& dtype) {
    const std::map<std::string, std::string> names{
        {"F32", "float32"}, {"F16", "float16"}, {"BF16", "bfloat16"}};
    return names.contains(dtype) ? names.at(dtype) : dtype;
}

std::string roundingNote(const ExportRecord& record) {
    return concat(
        "The biases that hold the shift are stored in float32. Loaded in ", record.storedType,
        ", the type of the other weights, they ",
        std::isfinite(record.rounding)
            ? concat("are rounded by ", percent(record.rounding, 2), " of the shift's length")
            : "overflow",
        "; in float32 the model is exact.");
}

void requireReplaceable(const Path& file) {
    std::error_code code;
    if (std::filesystem::is_regular_file(file, code) && !std::filesystem::is_empty(file, code) &&
        !isControlVector(file)) {
        throw InputError(file.string() + " exists, and is not a control vector.",
                         "Name a new file. llama.cpp takes a control vector beside its model.");
    }
    requireOutsideHubCache(file);
}

/// [L, D]: what the steering adds in each layer. Says in the record where a control vector departs
/// from that.
Array addedInEachLayer(Steered& live, const std::vector<Path>& weights, const Progress& progress) {
    const ModelSpec& spec = live.model->decoder.spec();
    std::vector<std::string>& notes = live.record.notes;
    const bool residual = live.record.site == Site::Residual;
    if (!residual && !spec.parallelBlocks) {
        notes.emplace_back(
            "llama.cpp adds each vector after its block's MLP, and the live steering "
            "before it, so this is an approximation.");
    }
    if (!isZero(live.shift.row(0))) {
        notes.emplace_back("llama.cpp cannot steer layer 0, so its share is added to layer 1's.");
    }
    if (residual) {
        return live.shift;
    }
    if (spec.names.attentionOutputNorm.empty()) {
        return projectedShift(spec, weights, live.shift, progress);
    }
    notes.emplace_back(
        "This model has a norm after its attention, so the shift adds something else "
        "at each token. The vectors are its mean over general text.");
    // The spare documents are none of those that the error is measured on.
    std::vector<TokenIds> documents =
        sampleText(*live.model, loadCorpus(defaultCorpus, progress), driftDocuments).spare;
    documents.resize(std::min(documents.size(), averagedDocuments));
    return meanNormedShift(live.model->decoder, weights, live.shift, documents, progress);
}

} // namespace

ExportRecord exportModel(Workbench& workbench, const SteeringExport& request,
                         const Progress& progress) {
    if (steeredSite(workbench.database(), request.probes.get(), request.steering) != Site::Heads) {
        throw InputError("A baked model holds its shift in the attention's biases, and this "
                         "steering is in the residual stream.",
                         "Use `export gguf` for llama.cpp or `export vectors` for transformers, "
                         "which both add it there; or probe with --site heads.");
    }
    const Source source(request, progress);
    BakedConfig baked = bakedConfig(readJsonFile(source.config), source.spec, source.files.name(),
                                    request.mayCutContext);
    const std::vector<Path> files = source.files.fetchWeights(progress);
    StagedFolder folder(request.out, files);
    requireNotASource(workbench, request.out);
    const Path config = folder.path() / "config.json";
    writeFile(config, dumpJson(baked.config));
    const ModelSpec spec = readSpec(config, "The baked " + source.files.name());

    Steered live(workbench, request, progress);
    const Array added = projectedShift(source.spec, files, live.shift, progress);
    const BakedWeights weights(source.spec, files, spec, outputBiases(source.spec, files), added);
    ExportRecord& record = live.record;
    record.architecture = baked.config["architectures"][0];
    record.storedType = typeName(weights.dtype());
    record.bytes = weights.bytes();
    record.rounding = roundingShare(weights.biases(), added, weights.dtype());
    record.notes.insert(record.notes.end(), baked.notes.begin(), baked.notes.end());
    if (record.rounding > 0) {
        record.notes.push_back(roundingNote(record));
    }

    folder.requireSpace(record.bytes);
    // Otherwise transformers goes by the first tensor, which may be one of the float32 biases.
    if (!baked.config.contains("dtype")) {
        baked.config.emplace("torch_dtype", record.storedType);
    }
    writeFile(config, dumpJson(baked.config, 2) + "\n");
    for (const auto& [name, content] : companionFiles(source.files, source.spec, baked, progress)) {
        writeFile(folder.path() / name, content);
    }
    weights.write(folder.path(), progress);

    verifyBaked(workbench, live, folder.path(), spec.context, progress);
    writeFile(folder.path() / "README.md", modelCard(record));
    folder.commit(toJson(record));
    return record;
}

ExportRecord exportControlVector(Workbench& workbench, const SteeringExport& request,
                                 const Progress& progress) {
    requireReplaceable(request.out);
    requireNotASource(workbench, request.out);
    const Source source(request, progress);
    if (source.spec.grid.layers < 2) {
        throw InputError(source.files.name() +
                             " has one layer, and llama.cpp cannot steer layer 0.",
                         "Use `export model` or `export vectors`.");
    }
    Steered live(workbench, request, progress);
    const std::vector<TokenIds> documents =
        live.documentsOf(request.text, request.documents, progress);
    ControlVector vector = controlVectorOf(
        addedInEachLayer(live, source.files.fetchWeights(progress), progress), source.spec.family);

    const Decoder& decoder = live.model->decoder;
    std::vector<DocumentFidelity> measured;
    for (const TokenIds& document : documents) {
        progress.step(
            {"Measuring the control vector", std::ssize(measured), std::ssize(documents)});
        measured.push_back(
            LiveSteering(decoder, document, live.shift).compare(decoder, &vector.directions));
    }
    ExportRecord& record = live.record;
    record.fidelity = pooled(measured);
    if (!record.heads.empty() && record.fidelity.kl.value >= record.fidelity.unsteeredKl.value) {
        record.notes.emplace_back("It is no closer to the live steering than no steering is. "
                                  "Export the model instead.");
    }

    vector.fields["headway.record"] = dumpJson(toJson(record));
    replaceFile(request.out, [&](const Path& temporary) {
        writeFile(temporary, encodeGguf(vector));
        if (decodeGguf(readFile(temporary)) != vector) {
            throw Error("The control vector does not hold the values that were measured.",
                        "Check the disk, and export it again.");
        }
    });
    return record;
}

} // namespace headway
