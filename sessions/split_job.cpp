#include "sessions/split_job.h"

#include "core/base/digits.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "sessions/recording.h"
#include "sessions/store/caches.h"

namespace headway {

Shard Shard::parse(const std::string& text) {
    const std::size_t slash = text.find('/');
    const int index = smallNumber(text.substr(0, slash)).value_or(-1);
    const int count =
        slash == std::string::npos ? -1 : smallNumber(text.substr(slash + 1)).value_or(-1);
    if (count < 1 || count > most || index < 0 || index > count) {
        throw InputError(concat(excerpt(text), " names no shard."),
                         concat("Give I/N, such as 0/4, with N from 1 to ", most,
                                " and I from 0 to N. N/N is the same as 0/N."));
    }
    return {index % count, count};
}

std::string Shard::name() const {
    return concat(index, "/", count);
}

RunRecord runShard(Workbench& workbench, const SplitJob& job, const Shard& shard) {
    RunRecorder recorder(workbench.session(), RunKind::Shard);
    RunRecord& record = recorder.record();
    Json request = parseJson(job.record.request, "The job's request");
    request["shard"] = {
        {"part", shard.name()}, {"job", nameOf(job.record.kind)}, {"texts", job.texts}};
    record.request = dumpJson(request);
    record.seed = job.record.seed;
    record.model = job.record.model;
    record.modelFingerprint = job.record.modelFingerprint;
    record.dataFingerprint = job.record.dataFingerprint;
    recorder.announce();
    runRecorded(recorder, [&] {
        job.work(shard);
        storeChecksums(workbench.database());
        recorder.finish(RunStatus::Finished,
                        concat("Shard ", shard.name(), " of ", nameOf(job.record.kind)), {});
    });
    return record;
}

std::vector<ShardRun> listShards(Database& database) {
    std::vector<ShardRun> shards;
    for (RunRecord& run : listRuns(database)) {
        if (run.kind != RunKind::Shard) {
            continue;
        }
        const auto damaged = [&] {
            return InputError(concat("The record of run ", run.id, ", a shard, is damaged."),
                              "Run that shard again, in a new session.");
        };
        Json request = parseJson(run.request, "A shard's request");
        const auto field = [&](const char* name) {
            if (!request.contains("shard") || !request["shard"].contains(name) ||
                !request["shard"][name].is_string()) {
                throw damaged();
            }
            return request["shard"][name].get<std::string>();
        };
        ShardRun shard{Shard::parse(field("part")), run, field("texts")};
        shard.job.kind = parseName<RunKind>(field("job"));
        request.erase("shard");
        shard.job.request = dumpJson(request);
        shards.push_back(std::move(shard));
    }
    return shards;
}

} // namespace headway
