#include "core/base/json.h"
#include "core/base/random.h"
#include "core/model/capture.h"
#include "core/model/kernels.h"
#include "core/model/packed_product.h"
#include "core/model/panel_product.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <numeric>

using namespace headway;

namespace {

using Values = std::vector<float>;

Values normal(Random& random, std::int64_t count) {
    Values values(count);
    std::ranges::generate(values, [&] { return static_cast<float>(random.normal()); });
    return values;
}

struct Packed {
    Values words;
    Values units;
    std::int64_t depth = 0;

    Packed(const Values& values, std::int64_t lines, std::int64_t group, PanelType type) {
        const std::int64_t padded = (lines + group - 1) / group * group;
        units.resize(type == PanelType::Int16 ? padded : 0);
        Packing packing{.values = values.data(),
                        .lines = lines,
                        .depth = std::ssize(values) / lines,
                        .transposed = false,
                        .group = group,
                        .words = nullptr,
                        .units = units.empty() ? nullptr : units.data(),
                        .bfloat16 = type == PanelType::BFloat16};
        depth = packing.wordCount();
        words.resize(padded * depth);
        packing.words = words.data();
        for (std::int64_t chunk = 0; chunk * Packing::chunkLines < lines; ++chunk) {
            packing.run(chunk);
        }
    }
    const float* unitsIfAny() const { return units.empty() ? nullptr : units.data(); }
};

void addTargets() {
    QTest::addColumn<qint64>("target");
    // Without AVX2 and AVX-512, what is left is the code for any processor.
    for (const auto& [name, disabled] : {std::pair<const char*, qint64>("widest", 0),
                                         {"no AVX-512", HWY_AVX3 | HWY_AVX3_DL},
                                         {"fallback", HWY_AVX3 | HWY_AVX3_DL | HWY_AVX2}}) {
        QTest::newRow(name) << (hwy::SupportedTargets() & ~disabled);
    }
}

} // namespace

/// Every test runs once for each instruction set that the kernels are compiled for.
class KernelsTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() { addTargets(); }
    void init() {
        QFETCH_GLOBAL(qint64, target);
        hwy::SetSupportedTargetsForTest(target);
    }
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void productsOfAnyShapeAreRight() {
        Random random(0, "products");
        for (int trial = 0; trial < 60; ++trial) {
            const auto rows = static_cast<std::int64_t>(1 + random.below(27));
            const auto depth = static_cast<std::int64_t>(1 + random.below(70));
            const auto columns = static_cast<std::int64_t>(1 + random.below(70));
            const Values x = normal(random, rows * depth);
            const Values weight = normal(random, columns * depth);
            const Values bias = normal(random, columns);
            Values expected;
            for (std::int64_t cell = 0; cell < rows * columns; ++cell) {
                const auto row = x.begin() + cell / columns * depth;
                expected.push_back(static_cast<float>(
                    std::inner_product(row, row + depth, weight.begin() + cell % columns * depth,
                                       double{bias[cell % columns]})));
            }
            // It shows a write past the end.
            expected.push_back(1);
            for (const auto& [type, tolerance] :
                 {std::pair(PanelType::Float32, 2e-6), std::pair(PanelType::Int16, 5e-4),
                  std::pair(PanelType::BFloat16, 2e-2)}) {
                if (type != PanelType::Float32 && !hasAvx2()) {
                    continue;
                }
                const bool plain = type != PanelType::Float32 && trial % 2 == 0;
                const Packed left(x, rows, plain ? 1 : stripHeight, type);
                const Packed right(weight, columns, panelWidth, type);
                Values out(expected.size(), 1);
                const PanelProduct product{left.words.data(),
                                           right.words.data(),
                                           bias.data(),
                                           out.data(),
                                           rows,
                                           right.depth,
                                           columns,
                                           left.unitsIfAny(),
                                           right.unitsIfAny(),
                                           type,
                                           plain};
                product.run(0, 1);
                product.run(1, (columns + panelWidth - 1) / panelWidth);
                VERIFY_CLOSE(tolerance, out, expected);
            }
        }
    }

    // Together, so many rows are multiplied in blocks and slices. One alone is not.
    void aRowsProductDoesNotDependOnItsCompany() {
        constexpr std::int64_t rows = 175;
        constexpr std::int64_t depth = 1100;
        constexpr std::int64_t columns = 37;
        Random random(0, "company");
        // With these exponents, a word is an ordinary number in every type.
        const auto words = [&](std::int64_t count) {
            Values values = normal(random, count);
            for (float& value : values) {
                value = std::bit_cast<float>((std::bit_cast<unsigned>(value) & 0x80ff80ffU) |
                                             0x3e003e00U);
            }
            return values;
        };
        const Values x = words(rows * 2 * depth);
        const Values panels = words(3 * panelWidth * depth);
        const Packed strips(Values(x.begin(), x.begin() + rows * depth), rows, stripHeight,
                            PanelType::Float32);
        for (const PanelType type :
             {PanelType::Float32, PanelType::Int16, PanelType::BFloat16, PanelType::StoredBFloat16,
              PanelType::StoredFloat16, PanelType::Int8}) {
            const auto product = [&](const float* left, std::int64_t count, bool plain) {
                Values out(count * columns);
                PanelProduct{left,    panels.data(), nullptr, out.data(), count, depth,
                             columns, nullptr,       nullptr, type,       plain}
                    .run(0, 3);
                return out;
            };
            const std::int64_t rowWords = type == PanelType::StoredBFloat16 ? 2 * depth : depth;
            Values alone;
            for (std::int64_t row = 0; row < rows; ++row) {
                std::ranges::copy(product(&x[row * rowWords], 1, true), std::back_inserter(alone));
            }
            QVERIFY(product(x.data(), rows, true) == alone);
            QVERIFY(rowWords != depth || product(strips.words.data(), rows, false) == alone);
        }
    }

    void bfloat16RoundsToEvenAndKeepsNan() {
        if (!hasAvx2()) {
            QSKIP("Pairs are packed with AVX2.");
        }
        for (const auto& [bits, rounded] :
             {std::pair(0x3f808000U, 0x3f80U), std::pair(0x3f818000U, 0x3f82U),
              std::pair(0x3f808001U, 0x3f81U), std::pair(0xffffffffU, 0xffffU),
              std::pair(0x7f800001U, 0x7fc0U)}) {
            const Packed packed({std::bit_cast<float>(bits)}, 1, 1, PanelType::BFloat16);
            QCOMPARE(std::bit_cast<unsigned>(packed.words[0]), rounded);
        }
    }

    // Their weights are stored in float32, bfloat16 and float16.
    void modelsAgreeWithTransformersInEveryPrecision() {
        for (const std::string name : {"gpt2", "llama-tied", "mistral", "gemma2", "gpt_neox"}) {
            const Json fixture = readJsonFile(test::fixture("models/" + name + ".json"));
            const auto arrays = test::readArrays(test::fixture("models/" + name + ".safetensors"));
            const auto logitsOf = [&](const TokenIds& ids, Precision precision) {
                const auto model = loadModel({test::tinyModel(name), "", {precision}}, {});
                return captureText(model->decoder, ids, nullptr, 0, {}).logits.values;
            };
            TokenIds ids = fixture["ids"];
            VERIFY_CLOSE(1e-4, logitsOf(ids, Precision::Float32), arrays.at("logits").values,
                         fixture["logit_stride"]);
            // Along a text, these random models magnify any rounding.
            ids.resize(14);
            for (const auto& [precision, tolerance] :
                 {std::pair(Precision::Int16, 0.005), std::pair(Precision::BFloat16, 0.1),
                  std::pair(Precision::Int8, 0.15)}) {
                if (hasAvx2()) {
                    VERIFY_CLOSE(tolerance, logitsOf(ids, precision),
                                 logitsOf(ids, Precision::Float32));
                }
            }
        }
    }

    void attentionOfAnyWidthIsRight() {
        Random random(0, "attention");
        for (const int width : {5, 64, 80, 128}) {
            std::vector<Slot> path(19);
            std::iota(path.rbegin(), path.rend(), 2);
            const Values query = normal(random, width);
            const Values keys = normal(random, 21 * width);
            const Values values = normal(random, 21 * width);
            Values expected(width);
            double total = 0;
            for (const Slot slot : path) {
                const double weight = std::exp(0.25 * std::inner_product(query.begin(), query.end(),
                                                                         &keys[slot * width], 0.0));
                total += weight;
                for (int i = 0; i < width; ++i) {
                    expected[i] += static_cast<float>(weight * values[slot * width + i]);
                }
            }
            std::ranges::for_each(expected, [&](float& x) { x /= static_cast<float>(total); });
            Values scratch(path.size());
            Values out(width);
            const float logSum = attend(query.data(), {keys.data(), values.data(), width, width},
                                        path, 0.25F, scratch.data(), out.data());
            VERIFY_CLOSE(1e-5, out, expected);
            QVERIFY(std::abs(logSum - std::log(total)) < 1e-5);
        }
    }

    void sigmoidIsAccurateEverywhere() {
        Values x{-1e30F, 1e30F, 0};
        for (int i = -1000; i <= 1000; ++i) {
            x.push_back(static_cast<float>(i) * 0.107F);
        }
        Values out(x.size());
        sigmoidUnit(x.data(), nullptr, static_cast<int>(x.size()), {1, 0}, out.data());
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double exact = x[i] / (1 + std::exp(-double{x[i]}));
            QVERIFY(std::abs(out[i] - exact) <= 4e-7 * std::abs(exact) + 1e-37 * std::abs(x[i]));
        }
    }

    void theLargestIsTheFirstAndAllMustBeFinite() {
        for (const std::size_t place : {0, 16, 36}) {
            Values values(37, -3);
            values[place] = values.back() = -2;
            QCOMPARE(indexOfLargest(values), place);
            for (const float fault : {NAN, INFINITY, -INFINITY}) {
                values[place] = fault;
                QCOMPARE(indexOfLargest(values), -1);
            }
        }
    }

    void divergenceKeepsItsDigitsWhenSmall() {
        Random random(0, "divergence");
        Values p = normal(random, 50'001);
        std::ranges::for_each(p, [](float& x) { x *= 4; });
        QCOMPARE(softmaxDivergence(p, p), 0.0);
        for (const float gap : {0.01F, 3.0F}) {
            Values q = normal(random, std::ssize(p));
            double pSum = 0;
            double qSum = 0;
            double weighted = 0;
            for (std::size_t i = 0; i < p.size(); ++i) {
                q[i] = p[i] + gap * q[i];
                pSum += std::exp(double{p[i]});
                qSum += std::exp(double{q[i]});
                weighted += std::exp(double{p[i]}) * (double{p[i]} - q[i]);
            }
            const double exact = weighted / pSum + std::log(qSum / pSum);
            QVERIFY(std::abs(softmaxDivergence(p, q) - exact) < 1e-7 + 1e-6 * exact);
        }
    }
};

HEADWAY_SUITE(KernelsTest)
#include "kernels_test.moc"
