#pragma once

#include "core/base/format.h"
#include "core/base/random.h"
#include "sessions/request_json.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <cmath>
#include <numbers>

// For the window's tests and its benchmark: results larger than any model here gives.

namespace headway::test {

/// Random accuracies that peak in the middle layers, and `heldOut` examples with no train rows.
inline ProbeRun madeUpRun(const HeadGrid& grid, int heldOut) {
    ProbeRun run{.request = {.model = {"made/up"}}, .data = {.title = "Made up"}};
    for (int row = 0; row < heldOut; ++row) {
        run.data.examples.push_back({concat("Made-up statement number ", row, "."), row % 2, row});
        run.data.groups.push_back(std::to_string(row));
        run.split.push_back(row % 4 < 2 ? Split::Select : Split::Test);
    }
    const auto score = [&](double accuracy) {
        return Score{accuracy, accuracy - 0.01, accuracy + 0.01, heldOut / 2};
    };
    run.result = {.grid = grid, .controls = {0.5, score(0.6), 0.52, 0.5, score(0.6)}};
    Random random(0, "accuracies");
    const std::vector<float> ones(grid.width, 1);
    for (int index = 0; index < grid.count(); ++index) {
        const double depth = std::sin(std::numbers::pi * (index + 1) / (grid.count() + 1));
        const Score accuracy = score(0.5 + 0.35 * depth * random.uniform());
        run.result.heads.push_back({accuracy, accuracy, 0.5, ones, 0, ones});
    }
    return run;
}

/// Only the best `plotted` heads get points, two overlapping normal clouds: those of thousands of
/// heads would take gigabytes.
inline void writeMadeUpSession(const Path& file, const ProbeRun& run, int plotted) {
    const SessionFile session(file, IfMissing::Create);
    RunRecorder recorder(session, RunKind::Probe);
    recorder.record().request = toJsonText(run.request);
    recorder.finish(RunStatus::Finished, "", [&](Database& database, RunId id) {
        storeProbeRun(database, id, run, Array::zeros({run.result.grid.count(), 1, 1}));
        Random random(0, "points");
        const std::vector<HeadId> ranking = run.result.ranking();
        for (const HeadId head : std::span(ranking).first(plotted)) {
            std::vector<float> points;
            for (std::int64_t axes = 0; axes < storedAxes; ++axes) {
                for (const Example& example : run.data.examples) {
                    points.push_back(static_cast<float>(random.normal() + 2 * example.label - 1));
                    points.push_back(static_cast<float>(random.normal()));
                }
            }
            execute(database, "UPDATE projections SET points = ? WHERE layer = ? AND head = ?",
                    points, head.layer, head.head);
        }
    });
}

} // namespace headway::test
