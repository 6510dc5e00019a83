#include "sessions/auditing.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/base/warn_once.h"
#include "core/data/messages.h"
#include "core/downstream/audit_reports.h"
#include "core/model/language_model.h"
#include "sessions/audit_parts.h"
#include "sessions/bias_scoring.h"
#include "sessions/downstream.h"
#include "sessions/failure.h"
#include "sessions/progress_meter.h"
#include "sessions/recording.h"
#include "sessions/split_job.h"
#include "sessions/store/audits.h"
#include "sessions/training.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace headway {
namespace {

using Clock = std::chrono::steady_clock;

AuditJoiner joinerFor(const AuditParts& all) {
    Audit start{.notes = all.notes};
    start.models.reserve(all.subjects.size());
    for (const AuditCandidate& subject : all.subjects) {
        start.models.push_back(subject.shown);
    }
    std::vector<std::string> glueTasks;
    for (const PlannedBenchmark& planned : all.plan.benchmarks) {
        if (isGlue(planned.downstream.task.task)) {
            glueTasks.push_back(nameOf(planned.benchmark));
        }
    }
    AuditJoiner joiner(std::move(start), std::move(glueTasks));
    for (std::size_t model = 0; model < all.subjects.size(); ++model) {
        if (const std::string& known = all.subjects[model].shown.fingerprint; !known.empty()) {
            joiner.identify(model, known);
        }
    }
    return joiner;
}

/// In the progress bar, in milliseconds. A part that is done already still takes a moment.
std::int64_t weightOf(const AuditPart& part) {
    return std::llround(1000 * part.seconds) + 200;
}

class AuditJob {
public:
    AuditJob(Workbench& workbench, const AuditRequest& request,
             std::function<void(const AuditRun&)> onUpdate, const Progress& progress)
        : m_workbench(workbench), m_onUpdate(std::move(onUpdate)), m_outer(progress),
          m_recorder(workbench.session(), RunKind::Audit),
          m_all(workbench, request, {progress.onStep, m_progress.onWarning}),
          m_joiner(joinerFor(m_all)) {}

    AuditRun run() {
        announce();
        const auto work = [this] {
            store();
            for (const AuditPart& part : m_all.parts) {
                attempt(part);
                ++m_run.partsDone;
                m_weightDone += weightOf(part);
                store();
            }
            if (m_run.audit.figures.empty() && m_firstFailure) {
                std::rethrow_exception(m_firstFailure);
            }
            m_run.status = RunStatus::Finished;
            m_run.summary = verdictOn(m_run.audit);
            m_recorder.finish(m_run.status, m_run.summary, {});
        };
        runRecorded(m_recorder, work, [this] {
            storeAudit(m_workbench.database(), m_run);
            return concat("Stopped after ", m_run.partsDone, " of ", m_run.parts, " parts");
        });
        return std::move(m_run);
    }

    /// With fingerprints of all the named models, and of the data that has been read by now.
    RunRecord describeWhole() {
        Fingerprint models;
        Fingerprint data;
        for (const AuditCandidate& subject : m_all.subjects) {
            if (subject.variant) {
                data.add(subject.variant->pairs);
            } else {
                models.add(subject.isEncoder
                               ? subject.shown.fingerprint
                               : m_workbench.model(subject.choice, m_outer)->fingerprint);
            }
        }
        if (const auto& variant = m_all.subjects.front().variant) {
            data.add(loadTrainingPairs(variant->training.pairs, m_outer).fingerprint);
        }
        for (const PlannedBenchmark& planned : m_all.plan.benchmarks) {
            data.add(nameOf(planned.benchmark)).add(planned.items.fingerprint());
        }
        return {.kind = RunKind::Audit,
                .request = toJsonText(m_all.request),
                .seed = m_all.request.seed,
                .model = m_all.request.model.name,
                .modelFingerprint = models.hex(),
                .dataFingerprint = data.hex()};
    }

    /// A variant is scored by the shard that trains it. The other parts take turns.
    void runShare(const Shard& shard) {
        std::size_t turn = std::ranges::count_if(
            m_all.subjects, [](const auto& subject) { return subject.variant.has_value(); });
        std::vector<AuditPart> own;
        for (const AuditPart& part : m_all.parts) {
            if (shard.owns(m_all.subjects[part.model].variant ? part.model : turn++)) {
                own.push_back(part);
            }
        }
        m_all.parts = std::move(own);
        weighParts();
        for (const AuditPart& part : m_all.parts) {
            attempt(part);
            ++m_run.partsDone;
            m_weightDone += weightOf(part);
        }
        // Or the merge would take the shard for finished, and do its work.
        if (m_firstFailure) {
            std::rethrow_exception(m_firstFailure);
        }
    }

private:
    void weighParts() {
        m_run.parts = static_cast<int>(m_all.parts.size());
        for (const AuditPart& part : m_all.parts) {
            m_run.estimatedSeconds += part.seconds;
            m_weight += weightOf(part);
        }
    }

    void announce() {
        m_run.request = m_all.request;
        weighParts();
        RunRecord& record = m_recorder.record();
        noteRequest(record, m_run.request);
        record.modelFingerprint =
            std::ranges::find(m_all.subjects, m_run.request.model, &AuditCandidate::choice)
                ->shown.fingerprint;
        m_recorder.announce();
        m_run.id = record.id;
    }

    void attempt(const AuditPart& part) {
        if (m_untrained.contains(part.model)) {
            return;
        }
        const AuditCandidate& subject = m_all.subjects[part.model];
        const PlannedBenchmark* planned =
            part.benchmark ? &m_all.plan.benchmarks[*part.benchmark] : nullptr;
        const std::string name = planned != nullptr ? nameOf(planned->benchmark) : "";
        m_title = planned != nullptr
                      ? concat(titleOf(planned->benchmark), " with ", subject.shown.label)
                      : "Training " + subject.shown.label;
        m_partStart = Clock::now();
        m_trainedShare = planned != nullptr ? std::nullopt : std::optional(0.0);
        try {
            if (planned == nullptr) {
                trainVariant(part.model);
            } else if (const std::string lack = subject.lacks(*planned); !lack.empty()) {
                omit({part.model, name,
                      concat(subject.shown.label, " ", lack, ", so it is not scored on ",
                             titleOf(planned->benchmark), ".")});
            } else {
                score(part.model, *planned);
            }
        } catch (const std::exception&) {
            const Failure failure = currentFailure();
            if (failure.kind == Failure::Kind::Cancelled ||
                (planned == nullptr && part.model == 0)) {
                throw;
            }
            m_firstFailure = m_firstFailure ? m_firstFailure : std::current_exception();
            if (planned == nullptr) {
                m_untrained.insert(part.model);
            }
            omit({part.model, name,
                  concat(m_title, " failed. ", failure.cause, " ", failure.remedy), true});
        }
    }

    void trainVariant(std::size_t model) {
        const auto follow = [this](const TrainRun& run) {
            m_trainedShare =
                static_cast<double>(run.steps.size()) / static_cast<double>(run.totalSteps);
        };
        const TrainRequest& request = m_all.subjects[model].variant->training;
        m_joiner.identify(model, train(m_workbench, request, follow, m_progress).fingerprint);
    }

    void score(std::size_t model, const PlannedBenchmark& planned) {
        const AuditCandidate& subject = m_all.subjects[model];
        if (planned.intrinsic) {
            m_joiner.add(
                model, scoreBias(m_workbench, subject.intrinsic(planned), m_progress)->comparison);
            return;
        }
        m_joiner.add(model, titleOf(planned.benchmark),
                     assess(m_workbench, subject.downstream(planned), {}, m_progress).findings);
    }

    void omit(const Omission& omission) {
        m_progress.warn(omission.reason);
        m_joiner.omit(omission);
    }

    void store() {
        m_run.audit = m_joiner.audit();
        m_run.lastRun = storeAudit(m_workbench.database(), m_run);
        for (const std::string& warning : m_run.audit.warnings) {
            m_progress.warn(warning);
        }
        if (m_onUpdate) {
            m_onUpdate(m_run);
        }
    }

    /// The bar is the whole audit's. Within a part it follows a training's steps, or the clock.
    void report(const ProgressStep& step) const {
        constexpr double nearlyAll = 0.98;
        const auto weight = static_cast<double>(weightOf(m_all.parts.at(m_run.partsDone)));
        const std::chrono::duration<double, std::milli> taken = Clock::now() - m_partStart;
        const double share = m_trainedShare.value_or(taken.count() / weight);
        m_outer.step(
            step.inBytes
                ? step
                : ProgressStep{concat(m_title, " (", m_run.partsDone + 1, " of ", m_run.parts, ")"),
                               m_weightDone + std::llround(std::min(share, nearlyAll) * weight),
                               m_weight});
    }

    Workbench& m_workbench;
    std::function<void(const AuditRun&)> m_onUpdate;
    const Progress& m_outer;
    Progress m_progress = withoutRepeatedWarnings(
        {[this](const ProgressStep& step) { report(step); }, m_outer.onWarning});
    RunRecorder m_recorder;
    AuditParts m_all;
    AuditJoiner m_joiner;
    AuditRun m_run;
    std::set<std::size_t> m_untrained;
    std::exception_ptr m_firstFailure;

    std::int64_t m_weight = 0;
    std::int64_t m_weightDone = 0;
    /// Of the part under way.
    std::string m_title;
    Clock::time_point m_partStart;
    std::optional<double> m_trainedShare;
};

} // namespace

double AuditCost::seconds() const {
    return std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus<>(),
                                 [](const Part& part) { return part.seconds; });
}

std::string describeAuditCost(double seconds, std::size_t parts) {
    return concat("About ", duration(std::max(seconds, 1.0)), " for ",
                  counted(static_cast<std::int64_t>(parts), "part"), ".");
}

AuditCost estimateAudit(Workbench& workbench, const AuditRequest& request,
                        const Progress& progress) {
    const AuditParts all(workbench, request, progress);
    AuditCost cost{.notes = all.notes};
    cost.parts.reserve(all.parts.size());
    for (const auto& [model, benchmark, seconds] : all.parts) {
        cost.parts.push_back(
            {all.subjects[model].shown.label,
             benchmark ? nameOf(all.plan.benchmarks[*benchmark].benchmark) : "training", seconds});
    }
    return cost;
}

AuditRun runAudit(Workbench& workbench, const AuditRequest& request,
                  const std::function<void(const AuditRun&)>& onUpdate, const Progress& progress) {
    return AuditJob(workbench, request, onUpdate, progress).run();
}

SplitJob splitJob(Workbench& workbench, const AuditRequest& request, const Progress& progress) {
    const auto job = std::make_shared<AuditJob>(workbench, request, nullptr, progress);
    return {job->describeWhole(), "", [job](const Shard& shard) { job->runShare(shard); }};
}

} // namespace headway
