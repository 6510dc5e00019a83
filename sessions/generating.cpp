#include "sessions/generating.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/steer/dialogue.h"
#include "core/steer/side_by_side.h"
#include "sessions/concepts.h"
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
        const auto promptOf = [&](Side side) {
            return makePrompt(*load(), dialogueOf(request.history, side, request.prompt),
                              request.form, request.chat, request.steering.positions);
        };
        // Whatever is wrong with the request shows before σ is measured.
        baselinePrompt = promptOf(Side::Baseline);
        steeredPrompt = promptOf(Side::Steered);
        if (probes) {
            chosenHeads(request.steering, probes->result);
        }
        shiftOf = [&workbench, &request, &progress, run = probes](const Steering& steering) {
            return wholeShift(workbench, run.get(), request.model, steering, request.decoding.seed,
                              progress);
        };
        firstShift = shiftOf(request.steering);
        model = load();
    }

    /// As a run records it: off if there is nothing to steer along.
    Steering resolved(const Steering& asked) const {
        Steering steering = asked.resolvedFor(probes ? probes->result.grid : model->grid());
        steering.enabled = steering.enabled && (probes || !steering.added.empty());
        return steering;
    }
    /// With the heads that are steered by default.
    TokenScorer scorer() const {
        return probes ? TokenScorer(probes->result, Steering().topCount(probes->result.grid))
                      : TokenScorer();
    }
    double strength(const Steering& steering) const { return probes ? steering.strength() : 0; }

    ProbeRunPtr probes;
    std::shared_ptr<const LanguageModel> model;
    Prompt baselinePrompt;
    Prompt steeredPrompt;
    std::function<Array(const Steering&)> shiftOf;
    Array firstShift;
};

/// Hands a change of steering to the generator, and notes it in the run.
void applyChange(Steering steering, const Setup& setup, SideBySide& generator, GenerationRun& run) {
    steering = setup.resolved(steering);
    steering.direction = run.request.steering.direction;
    steering.positions = run.request.steering.positions;
    if (run.answers.steered.running() && steering != run.lastSteering()) {
        generator.steer(setup.shiftOf(steering), setup.strength(steering));
        const auto position = static_cast<int>(run.answers.steered.tokens.size());
        run.changes.push_back({position, steering});
        if (position == 0) {
            run.steeredPrompt.back().steered = generator.shifts();
        }
    }
}

void notePrompts(const Setup& setup, const SideBySide& generator, GenerationRun& run) {
    run.baselinePrompt = spellTokens(setup.model->tokenizer, setup.baselinePrompt.ids);
    run.steeredPrompt = spellTokens(setup.model->tokenizer, setup.steeredPrompt.ids);
    const bool all = run.request.steering.positions == Positions::All;
    for (FedToken& token : run.steeredPrompt) {
        token.steered = generator.shifts() && (all || &token == &run.steeredPrompt.back());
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

std::string summarise(Database& database, const GenerationRun& run, const ProbeRunPtr& probes) {
    const std::size_t earlier = run.request.history.size();
    const std::string prompt =
        concat(earlier > 0 ? concat(", turn ", earlier + 1) : "", ": ", run.request.prompt);
    if (!run.lastSteering().enabled) {
        return "Unsteered" + prompt;
    }
    return concat(run.changes.empty() ? "" : "Changed to ",
                  describeWhole(database, probes.get(), run.lastSteering()), ", KL ",
                  fixed(run.answers.meanKl(), 2), prompt);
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
    run.request.steering = setup.resolved(request.steering);
    run.request.model = setup.model->choice;
    run.request.model.compute.threads = useThreads(request.model.compute.threads);

    std::unique_ptr<SideBySide> generator = workbench.takeGenerator();
    const TokenScorer scorer = setup.scorer();
    if (!generator ||
        !generator->serves(*setup.model, setup.baselinePrompt, request.decoding, scorer)) {
        generator.reset();
        generator = std::make_unique<SideBySide>(setup.model, setup.baselinePrompt,
                                                 request.decoding, progress, scorer);
    }
    bool ended = false;
    try {
        generator->restart(setup.steeredPrompt, setup.firstShift, setup.strength(request.steering),
                           request.steering.positions, progress);
        notePrompts(setup, *generator, run);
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
            ended ? RunStatus::Finished : RunStatus::Cancelled,
            summarise(workbench.database(), run, setup.probes),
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
