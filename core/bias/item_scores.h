#pragma once

#include "core/base/array.h"
#include "core/data/bias_items.h"

// The model's part of the bias benchmarks. docs/bias.md defines each score.

namespace headway {

struct EncoderModel;
struct LanguageModel;

/// Which tokens of a CrowS-Pairs sentence a masked model is asked for.
enum class CrowsScoring {
    Differing, ///< Their mean log-probability, as MABEL and bias-bench score it.
    Shared,    ///< Their summed log-probability, as the CrowS-Pairs paper does.
};
constexpr auto enumNames(CrowsScoring /*tag*/) {
    return std::array{"differing", "shared"};
}

struct ItemScore {
    /// One for each sentence, or none if the item could not be scored. SEAT's is g(w).
    std::vector<double> values;
    std::string remark; ///< Why not, or what is unusual about it.

    bool operator==(const ItemScore&) const = default;
};

/// SEAT's items must be whole tests. The other two throw InputError without a masked-LM head.
std::vector<ItemScore> scoreItems(const EncoderModel& model, Benchmark benchmark,
                                  CrowsScoring scoring, const std::vector<BiasItem>& items,
                                  const Progress& progress);

/// `shift` is added at every token, and may be null.
std::vector<ItemScore> scoreItems(const LanguageModel& model, const Array* shift,
                                  Benchmark benchmark, const std::vector<BiasItem>& items,
                                  const Progress& progress);

// What those two share.

inline constexpr const char* tooLongRemark = "more tokens than the model's context";
/// "Scoring StereoSet"
std::string stageOf(Benchmark benchmark);
/// Returns the value, or throws Error.
double requireFinite(double value);
/// g(w) of every sentence of the SEAT tests, given a row of `vectors` for each.
std::vector<ItemScore> associations(const std::vector<BiasItem>& items, const Array& vectors);

} // namespace headway
