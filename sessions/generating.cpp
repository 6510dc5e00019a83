#include "sessions/generating.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/steer/side_by_side.h"
#include "sessions/failure.h"
#include "sessions/probing.h"
#include "sessions/request_json.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"

#include <utility>

namespace headway {
namespace {

/// What a request needs before its first token.
struct Setup {
    Setup(Workbench& workbench, const GenerateRequest& request, const Progress& progress)
        : probes(request.probeRun ? workbench.probeRun(*request.probeRun) : nullptr) {
        const auto load = [&] {
            return probes ? probedModel(workbench, *probes, request.model, progress)
                          : workbench.model(request.model, progress);
        };
        // Whatever is wrong with the request shows before σ is measured.
        prompt = makePrompt(*load(), request.prompt, request.form, request.steering.positions);
        if (probes) {
            chosenHeads(request.steering, probes->result);
            directions =
                steeringDirections(workbench, *probes, request.model, request.steering.direction,
                                   request.decoding.seed, progress);
        }
        model = load();
    }

    Array shift(const Steering& steering) const {
        return probes ? steeringShift(steering, probes->result, directions) : Array();
    }
    double strength(const Steering& steering) const { return probes ? steering.strength() : 0; }

    ProbeRunPtr probes;
    std::shared_ptr<const LanguageModel> model;
    Prompt prompt;
    Directions directions;
};

/// Hands a change of steering to the generator, and notes it in the run.
void applyChange(Steering steering, const Setup& setup, SideBySide& generator, GenerationRun& run) {
    steering = steering.resolvedFor(setup.model->grid());
    steering.direction = run.request.steering.direction;
    steering.positions = run.request.steering.positions;
    if (run.answers.steered.running() && steering != run.lastSteering()) {
        generator.steer(setup.shift(steering), setup.strength(steering));
        run.changes.push_back({static_cast<int>(run.answers.steered.tokens.size()), steering});
    }
}

/// Steps until both answers end, or the control stops them. Returns whether they ended.
bool writeAnswers(const Setup& setup, SideBySide& generator, GenerationRun& run,
                  const Progress& progress, const AnswerHooks& hooks) {
    for (;;) {
        run.answers = generator.answers();
        if (!generator.running()) {
            return true;
        }
        if (hooks.onAnswers) {
            hooks.onAnswers(run);
        }
        progress.step({"Answering"});
        if (hooks.control && hooks.control->stopped()) {
            return false;
        }
        if (const auto steering = hooks.control ? hooks.control->takeSteering() : std::nullopt) {
            applyChange(*steering, setup, generator, run);
        }
        generator.step();
    }
}

std::string summarise(const GenerationRun& run, const ProbeRunPtr& probes) {
    if (!run.lastSteering().enabled) {
        return concat("Unsteered: ", run.request.prompt);
    }
    return concat(run.changes.empty() ? "" : "Changed to ",
                  describe(run.lastSteering(), probes->result), ", KL ",
                  fixed(run.answers.meanKl(), 2), ": ", run.request.prompt);
}

} // namespace

void AnswerControl::steer(const Steering& steering) {
    const std::scoped_lock lock(m_mutex);
    m_steering = steering;
}

void AnswerControl::stop() {
    const std::scoped_lock lock(m_mutex);
    m_stopped = true;
}

std::optional<Steering> AnswerControl::takeSteering() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_steering, std::nullopt);
}

bool AnswerControl::stopped() const {
    const std::scoped_lock lock(m_mutex);
    return m_stopped;
}

void prepareToGenerate(Workbench& workbench, const GenerateRequest& request,
                       const Progress& progress) {
    const Setup setup(workbench, request, progress);
}

GenerationRun generate(Workbench& workbench, const GenerateRequest& request,
                       const Progress& progress, const AnswerHooks& hooks) {
    RunRecorder recorder(workbench.session(), RunKind::Generate);
    const Setup setup(workbench, request, progress);
    GenerationRun run{.request = request};
    run.request.steering = request.steering.resolvedFor(setup.model->grid());
    run.request.steering.enabled = request.steering.enabled && setup.probes;
    run.request.model = setup.model->choice;
    run.request.model.compute.threads = useThreads(request.model.compute.threads);

    std::unique_ptr<SideBySide> generator = workbench.takeGenerator();
    if (!generator || !generator->serves(*setup.model, setup.prompt, request.decoding)) {
        generator.reset();
        generator =
            std::make_unique<SideBySide>(setup.model, setup.prompt, request.decoding, progress);
    }
    bool ended = false;
    try {
        generator->restart(setup.shift(request.steering), setup.strength(request.steering),
                           request.steering.positions, progress);
        ended = writeAnswers(setup, *generator, run, progress, hooks);
    } catch (const Cancelled&) {
        // It was thrown between steps, so the baseline is sound for the request that replaced this.
        workbench.keepGenerator(std::move(generator));
        throw;
    }
    workbench.keepGenerator(std::move(generator));
    run.answers.cancel();

    RunRecord& record = recorder.record();
    record.request = toJsonText(run.request);
    record.seed = request.decoding.seed;
    record.model = run.request.model.name;
    record.modelFingerprint = setup.model->fingerprint;
    record.dataFingerprint = setup.probes ? setup.probes->data.fingerprint() : "";
    try {
        run.id = recorder.finish(
            ended ? RunStatus::Finished : RunStatus::Cancelled, summarise(run, setup.probes),
            [&](Database& database, RunId id) { storeGeneration(database, id, run); });
    } catch (const std::exception&) {
        // The answers are still worth having.
        const Failure failure = currentFailure();
        progress.warn(
            concat("These answers were not recorded. ", failure.cause, " ", failure.remedy));
    }
    return run;
}

} // namespace headway
