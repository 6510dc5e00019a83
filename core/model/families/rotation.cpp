#include "core/model/families/config.h"

#include "core/base/format.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace headway {
namespace {

/// Llama 3.1 slows the rotations that are longer than its first context, keeps the short ones, and
/// blends those between.
double llama3Frequency(double frequency, const Config& rope) {
    const double turns =
        frequency * rope.size("original_max_position_embeddings") / (2 * std::numbers::pi);
    const double low = rope.number("low_freq_factor", 1);
    const double high = rope.number("high_freq_factor", 4);
    const double kept = std::clamp((turns - low) / (high - low), 0.0, 1.0);
    return frequency * (kept + (1 - kept) / rope.positive("factor", 1));
}

std::string typeOf(const Config& rope) {
    const std::string type = rope.text("rope_type", rope.text("type", "default"));
    // Phi-3's first releases had two other names for it.
    return type == "su" || (type == "yarn" && rope.has("short_factor")) ? "longrope" : type;
}

/// LongRoPE turns all of a text's tokens at other speeds once the text outgrows the first context.
/// No shared prefix could follow that, so the context ends there.
void keepToShortRange(ModelSpec& spec, const Config& config, const Config& rope) {
    const std::string key = "original_max_position_embeddings";
    const int first = config.size(key, rope.size(key, spec.context));
    const double factor = rope.positive("factor", static_cast<double>(spec.context) / first);
    const double gain = factor <= 1 ? 1 : std::sqrt(1 + std::log(factor) / std::log(first));
    spec.rotaryGain = static_cast<float>(rope.positive("attention_factor", gain));
    spec.context = std::min(spec.context, first);
}

} // namespace

void readRotation(ModelSpec& spec, const Config& config, const RotationOptions& options) {
    const Config rope =
        config.section(config.has("rope_scaling") ? "rope_scaling" : "rope_parameters");
    const std::string type = typeOf(rope);
    if (type != "default" && type != "linear" && type != "llama3" && type != "longrope") {
        config.refuse(concat("rope_type \"", type, "\""));
    }
    config.refuseIfSet("rope_interleaved");
    const double share =
        rope.positive("partial_rotary_factor", config.positive(options.shareKey, options.share));
    if (share != 1 && !options.mayBePartial) {
        config.refuse("partial_rotary_factor");
    }
    if (share > 1) {
        config.reject(options.shareKey, "at most 1");
    }
    // The config need not state it, and then no limit has met it yet.
    if (constexpr int widest = 1 << 14; spec.grid.width > widest) {
        config.reject("head_dim", concat("at most ", widest));
    }
    const auto width = static_cast<int>(spec.grid.width * share);
    const int pairs = (width + 1) / 2;
    if (2 * pairs > spec.grid.width) {
        config.reject("head_dim", "even");
    }

    std::vector<double> factors(pairs, 1);
    if (type == "longrope") {
        factors = rope.positives("short_factor", pairs);
        keepToShortRange(spec, config, rope);
    }
    const double base = rope.positive("rope_theta", config.positive(options.baseKey, 10000));
    for (int pair = 0; pair < pairs; ++pair) {
        // Rounded as transformers rounds it: late positions multiply the difference.
        const float exponent = static_cast<float>(2 * pair) / static_cast<float>(width);
        double frequency =
            1 / (static_cast<float>(factors[pair]) * std::pow(static_cast<float>(base), exponent));
        if (type == "linear") {
            frequency /= rope.positive("factor", 1);
        } else if (type == "llama3") {
            frequency = llama3Frequency(frequency, rope);
        }
        spec.rotaryFrequencies.push_back(static_cast<float>(frequency));
        if (!std::isfinite(spec.rotaryFrequencies.back() * spec.rotaryGain)) {
            config.reject("rope_parameters", "numbers that give finite rotations");
        }
    }
}

} // namespace headway
