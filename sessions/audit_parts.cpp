#include "sessions/audit_parts.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "sessions/audit_notes.h"
#include "sessions/downstream.h"
#include "sessions/model_labels.h"
#include "sessions/store/runs.h"

#include <algorithm>
#include <chrono>

namespace headway {
namespace {

ModelChoice inFloat32(ModelChoice choice) {
    choice.compute.precision = Precision::Float32;
    return choice;
}

/// Fills in `choice`. Decoders may be large, so they wait for their turn.
AuditCandidate readSubject(Workbench& workbench, ModelChoice& choice, const Progress& progress) {
    choice.compute.threads = useThreads(choice.compute.threads);
    AuditCandidate subject{.isEncoder = isEncoder(choice, progress)};
    if (subject.isEncoder) {
        const EncoderModelPtr model = workbench.encoder(inFloat32(choice), progress);
        choice = {model->choice.name, model->choice.revision, choice.compute};
        subject.shown.fingerprint = model->fingerprint;
        subject.hasMaskedHead = model->encoder.hasMaskedHead();
    }
    subject.choice = choice;
    subject.shown.name = choice.name;
    return subject;
}

/// An ablation's models are all in folders that are called "model".
std::string labelFor(const std::string& name, const std::vector<AuditCandidate>& earlier) {
    std::vector<std::string> taken(earlier.size());
    std::ranges::transform(earlier, taken.begin(), [](const auto& one) { return one.shown.label; });
    const std::string last = shortModelName(name);
    const std::string above = shortModelName(Path(name).parent_path());
    return unusedLabel(last == "model" && !above.empty() ? above : last, taken);
}

/// A few items from all over the benchmark; of SEAT, a small test.
std::vector<BiasItem> itemsToTime(const BiasData& data) {
    constexpr std::size_t wanted = 16;
    std::vector<BiasItem> items;
    for (std::size_t i = 0; i < data.items.size(); ++i) {
        const BiasItem& item = data.items[i];
        if (data.benchmark == Benchmark::Seat
                ? item.group == data.items[0].group &&
                      std::ranges::count(items, item.role, &BiasItem::role) < std::int64_t{wanted}
                : i % (data.items.size() / wanted + 1) == 0) {
            items.push_back(item);
        }
    }
    return items;
}

double intrinsicSeconds(Workbench& workbench, const AuditCandidate& subject,
                        const PlannedBenchmark& planned, const Progress& progress) {
    const BiasRequest request = subject.intrinsic(planned);
    const EncoderModelPtr model = workbench.encoder(request.model, progress);
    const std::string data = Fingerprint().add(planned.items.fingerprint()).hex();
    if (std::ranges::any_of(listRuns(workbench.database()), [&](const RunRecord& run) {
            return run.kind == RunKind::Bias && run.modelFingerprint == model->fingerprint &&
                   run.dataFingerprint == data;
        })) {
        return 0;
    }
    const std::vector<BiasItem> items = itemsToTime(planned.items);
    const auto start = std::chrono::steady_clock::now();
    scoreItems(*model, planned.items.benchmark, request.scoring, items, progress);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() *
           static_cast<double>(planned.items.items.size()) / static_cast<double>(items.size());
}

/// Of each benchmark. A decoder is not timed.
std::vector<double> secondsOf(Workbench& workbench, const AuditCandidate& subject,
                              const AuditPlan& plan, const Progress& progress) {
    std::vector<double> seconds(plan.benchmarks.size());
    for (std::size_t i = 0; i < seconds.size() && subject.isEncoder; ++i) {
        const PlannedBenchmark& planned = plan.benchmarks[i];
        const std::string stage = concat("Timing ", titleOf(planned.benchmark));
        const Progress timing{[&](const ProgressStep& /*step*/) { progress.step({stage}); }};
        try {
            seconds[i] =
                planned.intrinsic
                    ? intrinsicSeconds(workbench, subject, planned, timing)
                    : estimateDownstream(workbench, subject.downstream(planned), timing).seconds;
        } catch (const Error&) {
            // The data is sound, so this is the model's fault, which its part will report.
        }
    }
    return seconds;
}

void addSubject(AuditParts& audit, AuditCandidate subject, const std::vector<double>& seconds) {
    for (std::size_t i = 0; i < seconds.size(); ++i) {
        audit.parts.push_back({audit.subjects.size(), i, seconds[i]});
    }
    audit.subjects.push_back(std::move(subject));
}

/// One that is not trained yet takes as long as the base would in a new session.
void addVariants(AuditParts& audit, Workbench& workbench, const AuditCandidate& base,
                 const Progress& progress) {
    const std::vector<Variant> variants = variantsOf(audit.request, progress);
    audit.notes.insert(audit.notes.begin(), describe(variants));
    double perPair = 0;
    std::vector<double> untrained;
    if (!std::ranges::all_of(variants, &Variant::isTrained)) {
        Workbench fresh;
        perPair =
            secondsPerTrainedPair(*fresh.encoder(base.choice, progress), variants[0], progress);
        AuditPlan plan = audit.plan;
        for (PlannedBenchmark& planned : plan.benchmarks) {
            planned.downstream.keep.clear();
        }
        untrained = secondsOf(fresh, base, plan, progress);
    }
    for (const Variant& variant : variants) {
        const std::string& folder = variant.training.out;
        const AuditCandidate subject{{variant.name, folder},
                                     {folder, "", base.choice.compute},
                                     variant,
                                     true,
                                     base.hasMaskedHead};
        const bool trained = variant.isTrained();
        audit.parts.push_back({audit.subjects.size(), std::nullopt,
                               trained ? 0 : perPair * static_cast<double>(trainedPairs(variant))});
        addSubject(audit, subject,
                   trained ? secondsOf(workbench, subject, audit.plan, progress) : untrained);
    }
}

} // namespace

std::string AuditCandidate::lacks(const PlannedBenchmark& planned) const {
    if (!isEncoder) {
        return planned.intrinsic ? "" : "is not an encoder";
    }
    const bool masks = !planned.fineTunes() && planned.benchmark != AuditBenchmark::Seat;
    return masks && !hasMaskedHead ? "has no masked-LM head" : "";
}

BiasRequest AuditCandidate::intrinsic(const PlannedBenchmark& planned) const {
    BiasRequest request = *planned.intrinsic;
    request.model = inFloat32(choice);
    return request;
}

DownstreamRequest AuditCandidate::downstream(const PlannedBenchmark& planned) const {
    DownstreamRequest request = planned.downstream;
    request.model = planned.fineTunes() ? choice : inFloat32(choice);
    return request;
}

AuditParts::AuditParts(Workbench& workbench, const AuditRequest& asked, const Progress& progress)
    : request(withLastingPaths(asked)), plan(planAudit(request, progress)),
      notes(notesOn(request, plan)) {
    workbench.forgetFolderModel();
    std::vector<AuditCandidate> named{readSubject(workbench, request.model, progress)};
    named[0].shown.label = request.ablation ? "base" : labelFor(request.model.name, {});
    for (ModelChoice& other : request.versus) {
        AuditCandidate subject = readSubject(workbench, other, progress);
        subject.shown.label = labelFor(other.name, named);
        named.push_back(std::move(subject));
    }
    if (request.ablation) {
        addVariants(*this, workbench, named[0], progress);
    }
    for (const AuditCandidate& subject : named) {
        addSubject(*this, subject, secondsOf(workbench, subject, plan, progress));
    }
    std::ranges::stable_sort(parts, {}, &AuditPart::benchmark);
}

} // namespace headway
