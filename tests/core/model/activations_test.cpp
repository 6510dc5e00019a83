#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/model/activations.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

#include <numeric>

using namespace headway;

class ActivationsTest : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { setMemoryBudget(0); }

    void aFileGivesBackWhatMemoryDoes() {
        Random random(0, "shapes");
        const auto upTo = [&](int most) {
            return 1 + static_cast<std::int64_t>(random.below(most));
        };
        for (int trial = 0; trial < 100; ++trial) {
            Array array = Array::zeros({upTo(5), upTo(12), upTo(4)});
            std::iota(array.values.begin(), array.values.end(), 1.0F);
            const Activations memory(array);
            const std::int64_t heads = array.shape[0];
            std::vector<std::int64_t> rows(array.shape[1]);
            std::iota(rows.begin(), rows.end(), 0);
            random.shuffle(rows);

            Activations byRows = Activations::onDisk(array.shape, upTo(400));
            for (const std::int64_t row : rows) {
                byRows.setRow(row, memory.row(row).values);
            }
            Activations byHeads = Activations::onDisk(array.shape, upTo(400));
            for (std::int64_t head = 0; head < heads; head += 2) {
                byHeads.setHeads(head, memory.heads(head, 2).values);
            }
            for (const Activations& file : {byRows, byHeads}) {
                QVERIFY(file.spilled());
                QVERIFY(file.heads(0, heads).values == array.values);
                QVERIFY(file.heads(heads - 1, 3).values == memory.heads(heads - 1, 1).values);
                QVERIFY(file.row(rows[0]).values == memory.row(rows[0]).values);
            }
        }
    }

    void theBudgetDecidesWhereTheyLie() {
        const test::ScratchFolder folder;
        const test::ScopedVariable place("TMPDIR", folder.path().string());
        const test::ScopedVariable free("HEADWAY_FREE_MEMORY", "100GB");
        QVERIFY(!Activations::withShape({2, 3, 4}).spilled());
        setMemoryBudget(1'000'000);
        const Activations spilled = Activations::withShape({2, 3, 4});
        QVERIFY(spilled.spilled());
        // So a killed process leaves nothing behind.
        QVERIFY(std::filesystem::is_empty(folder.path()));
    }
};

HEADWAY_SUITE(ActivationsTest)
#include "activations_test.moc"
