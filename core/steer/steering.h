#pragma once

#include "core/steer/directions.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace headway {

/// Which tokens are shifted.
enum class Positions {
    Answer,    ///< From the one that predicts the first answer token on.
    All,       ///< Every one, which equals a model with the shift baked in.
    Reference, ///< As the paper's code: the prompt ends with the question, shifted from its end.
};
constexpr auto enumNames(Positions /*tag*/) {
    return std::array{"answer", "all", "reference"};
}

/// One head's own switch and slider.
struct HeadSetting {
    HeadId head;
    bool enabled = true;
    double scale = 1; ///< Multiplies α.

    bool operator==(const HeadSetting&) const = default;
};

inline constexpr double defaultAlpha = 10;

/// A further concept that is steered at the same time: a probe run, or a vector from a file.
struct AddedConcept {
    std::int64_t run = 0;
    bool enabled = true;
    /// In standard deviations for a probe run; a multiple of the shift for a vector.
    double alpha = 0;
    /// These two are for a probe run, and mean what Steering's do.
    std::optional<int> topK{};
    DirectionKind direction = DirectionKind::MassMean;

    bool operator==(const AddedConcept&) const = default;
};

/// The state of the steering controls: x ← x + α·scale·σ·θ for each chosen head.
struct Steering {
    bool enabled = true;
    double alpha = defaultAlpha;
    /// How many of the best heads are chosen; if empty, about 5% of all heads.
    std::optional<int> topK;
    /// Heads chosen by hand, whatever their rank.
    std::vector<HeadId> picked;
    /// Settings that differ from the default. They apply while their head is chosen.
    std::vector<HeadSetting> adjusted;
    DirectionKind direction = DirectionKind::MassMean;
    Positions positions = Positions::Answer;
    /// Their shifts are summed with this one's; `enabled` and `positions` hold for them too.
    std::vector<AddedConcept> added{};

    bool operator==(const Steering&) const = default;

    /// α, or 0 while switched off.
    double strength() const { return enabled ? alpha : 0; }
    int topCount(const HeadGrid& grid) const;
    /// With K spelled out, as runs record it.
    Steering resolvedFor(const HeadGrid& grid) const;
    /// Takes a count ("13") or a list ("L14H7,L12H2:0.5", where 0.5 is a scale). Throws InputError.
    void chooseHeads(std::string_view text);
    HeadSetting settingOf(HeadId head) const;
    /// Replaces the head's setting.
    void adjust(const HeadSetting& setting);
};

/// The top K heads, best first, then the other picked ones; those switched off are listed too.
/// Throws InputError for a head or a count that the model does not have.
std::vector<HeadSetting> chosenHeads(const Steering& steering, const ProbeResult& probes);

/// Those of them that are on; none while steering is off.
std::vector<HeadId> steeredHeads(const Steering& steering, const ProbeResult& probes);
/// Starts or stops steering one head. A head outside the top K is picked or dropped.
void toggleHead(Steering& steering, const ProbeResult& probes, HeadId head);

std::vector<std::string> namesOf(const std::vector<HeadSetting>& heads);
/// "α 10, 13 heads, mass-mean", or "off".
std::string describe(const Steering& steering, const ProbeResult& probes);

/// [L, H, d]: α·scale·σ·θ for the chosen heads that are on, and zero for the others.
Array steeringShift(const Steering& steering, const ProbeResult& probes,
                    const Directions& directions);

} // namespace headway
