#include "sessions/probing.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/data_statistics.h"
#include "core/data/load.h"
#include "core/data/sources.h"
#include "core/model/encoder_model.h"
#include "core/model/language_model.h"
#include "core/model/site_grid.h"
#include "sessions/probe_activations.h"
#include "sessions/probe_reading.h"
#include "sessions/recording.h"
#include "sessions/split_job.h"
#include "sessions/store/activations.h"
#include "sessions/store/caches.h"
#include "sessions/store/probes.h"

namespace headway {
namespace {

constexpr std::size_t fewSelectRows = 50;

/// Has `load` give the model, and checks that it is the one that the run probed.
template <typename Load>
auto sameAsProbed(const ProbeRun& run, const ModelChoice& choice, const Load& load) {
    if (choice.name == run.request.model.name && run.request.model.isMissingFolder()) {
        throw InputError(concat("The model that was probed is no longer at ", choice.name, "."),
                         "Give its new place with --model, or in the window's Model box.");
    }
    auto model = load();
    if (model->fingerprint != run.modelFingerprint) {
        throw InputError(concat("The files of ", choice.name, " are not those that run ", run.id,
                                " probed (", run.request.model.name, ")."),
                         "Probe this model first, or use the one that was probed.");
    }
    return model;
}

void requireEncoderReading(const ProbeRequest& request) {
    if (request.pooling == Pooling::Last) {
        throw InputError(concat(request.model.name,
                                " is an encoder, whose heads are read as means over the text."),
                         "Choose mean pooling, or a decoder.");
    }
    if (request.form == PromptTemplate::Chat) {
        throw InputError(concat(request.model.name, " is an encoder, which holds no chat."),
                         "Use the template qa or none, or choose a decoder.");
    }
}

/// Loads the model, and fills in what the run knows of it.
void loadForProbing(Workbench& workbench, ProbeRun& run, const Progress& progress) {
    const ModelChoice asked = run.request.model;
    const auto describe = [&](const auto& model, const ModelSpec& spec) {
        run.request.model = model.choice;
        run.modelFingerprint = model.fingerprint;
        run.result.grid = gridAt(run.request.site, spec);
    };
    workbench.forgetFolderModel();
    run.ofEncoder = isEncoder(asked, progress);
    if (run.ofEncoder) {
        requireEncoderReading(run.request);
        const auto model = workbench.encoder(asked, progress);
        describe(*model, model->spec());
    } else {
        const auto model = workbench.model(asked, progress);
        describe(*model, model->decoder.spec());
        run.hasChatTemplate = model->chatTemplate.has_value();
    }
    run.request.model.compute.threads = useThreads(asked.compute.threads);
}

std::string summarise(const ProbeRun& run) {
    const HeadId best = run.result.best();
    const std::string reading = describeReading(run);
    return concat(run.conceptName(), reading.empty() ? "" : " (" + reading + ")", ": best ",
                  nounOf(run.result.site), " ", run.result.label(best), ", ",
                  percent(run.result.at(best).select.accuracy), " select, ",
                  percent(run.result.at(best).test.accuracy), " test");
}

/// Reads the data and the model, and fills in the record.
ProbeRun prepare(Workbench& workbench, const ProbeRequest& request, RunRecord& record,
                 const Progress& progress) {
    // The data first: its faults show without a download.
    ProbeRun run{.request = request, .data = loadData(request.data, request.columns, progress)};
    for (const std::string& note : run.data.notes) {
        progress.warn(note);
    }
    for (const std::string& warning : statisticsOf(run.data).warnings) {
        progress.warn(warning);
    }
    run.split = splitByGroup(run.data, request.seed);
    if (const auto rows = rowsIn(run.split, {Split::Select}).size(); rows < fewSelectRows) {
        progress.warn(concat(request.site == Site::Heads ? "Heads" : "Layers",
                             " are ranked on only ", rows,
                             " rows, so the ranking is mostly chance. More data would help."));
    }

    loadForProbing(workbench, run, progress);
    run.request.data = lastingSources(request.data);
    record.request = toJsonText(run.request);
    record.model = run.request.model.name;
    record.modelFingerprint = run.modelFingerprint;
    record.dataFingerprint = run.data.fingerprint();
    return run;
}

ProbeRunPtr probeAndRecord(Workbench& workbench, const ProbeRequest& request, RunRecorder& recorder,
                           const Progress& progress) {
    ProbeRun run = prepare(workbench, request, recorder.record(), progress);
    recorder.announce();
    const Activations activations = probedActivations(workbench, run, run.request.model, progress);
    Activations projections = Activations::withShape(projectionsShape(run.result.grid, run.split));
    run.result = fitProbes(activations, run.result.grid, run.data, run.split, request.seed,
                           projections, progress);
    run.result.site = request.site;
    run.id =
        recorder.finish(RunStatus::Finished, summarise(run), [&](Database& database, RunId id) {
            storeProbeRun(database, id, run, projections);
        });
    return std::make_shared<ProbeRun>(std::move(run));
}

} // namespace

ProbeRunPtr probe(Workbench& workbench, const ProbeRequest& request, const Progress& progress) {
    RunRecorder recorder(workbench.session(), RunKind::Probe);
    noteRequest(recorder.record(), request);
    // A session that cannot be written fails here, before the long work.
    recorder.announce();
    ProbeRunPtr run;
    runRecorded(recorder, [&] { run = probeAndRecord(workbench, request, recorder, progress); });
    return run;
}

SplitJob splitJob(Workbench& workbench, const ProbeRequest& request, const Progress& progress) {
    RunRecord record{.kind = RunKind::Probe, .seed = request.seed};
    const auto run = std::make_shared<ProbeRun>(prepare(workbench, request, record, progress));
    const PendingActivations capture =
        pendingExamples(workbench, *run, run->request.model, progress);
    // It keeps `run`, to which the capture refers.
    const auto work = [&workbench, run, capture](const Shard& shard) {
        const std::string key = partKey(capture.key, shard);
        if (shard.rowCount(std::ssize(run->data.examples)) > 0 &&
            !hasActivations(workbench.database(), key)) {
            storeActivations(workbench.database(), key, capture.read(shard));
        }
    };
    return {record, capture.key, work, capture.key, capture.shape};
}

std::shared_ptr<const LanguageModel> probedModel(Workbench& workbench, const ProbeRun& run,
                                                 const ModelChoice& choice,
                                                 const Progress& progress) {
    requireSteerable(run);
    return sameAsProbed(run, choice, [&] { return workbench.model(choice, progress); });
}

EncoderModelPtr probedEncoder(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              const Progress& progress) {
    return sameAsProbed(run, choice, [&] { return workbench.encoder(choice, progress); });
}

void requireSteerable(const ProbeRun& run) {
    if (run.ofEncoder) {
        throw InputError(concat("Run ", run.id, " probed ", run.request.model.name,
                                ", an encoder, which cannot write text or be steered."),
                         "Probe a decoder, such as openai-community/gpt2.");
    }
}

std::vector<HeadId> steeredHeads(const Steering& steering, const ProbeRun& run) {
    return run.ofEncoder ? std::vector<HeadId>() : steeredHeads(steering, run.result);
}

ProbeRun refitted(const ProbeRun& run, const Activations& activations, std::vector<Split> split,
                  const Progress& progress) {
    ProbeRun other = run;
    other.id = 0;
    other.split = std::move(split);
    other.result = fitProbesAlone(activations, run.result.grid, run.data, other.split, progress);
    other.result.site = run.result.site;
    return other;
}

} // namespace headway
