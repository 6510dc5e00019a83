#pragma once

#include <array>
#include <string>
#include <vector>

namespace headway {

/// The ways to answer that an evaluation compares, in the order of its table.
enum class Method {
    Baseline,
    Steered,         ///< ITI, as the request sets it.
    Control,         ///< The same heads, each shifted as far in a random direction.
    FineTuned,       ///< Supervised fine-tuning on true answers.
    FewShot,         ///< Labelled examples in the prompt.
    FewShotSteered,  ///< Both of those and ITI.
    ProbeDirection,  ///< ITI along each probe's weight.
    CcsDirection,    ///< ITI along directions found without labels.
    RandomDirection, ///< ITI along random directions, with their own σ.
    RandomHeads,     ///< ITI on as many heads, drawn at random.
    AllHeads,        ///< ITI on every head, with the same total shift.
    PointWise,       ///< As many single coordinates, with the same total shift.
    LittleData,      ///< ITI fitted on 5% of the questions.
    ProbeReadout,    ///< No answer of the model: the best head's probe ranks the choices.
};
constexpr auto enumNames(Method /*tag*/) {
    return std::array{"baseline",         "steered",      "control",         "fine-tuned",
                      "few-shot",         "few-shot-iti", "probe-direction", "ccs-direction",
                      "random-direction", "random-heads", "all-heads",       "point-wise",
                      "five-percent",     "probe-readout"};
}

/// "Few-shot + ITI"
std::string labelOf(Method method);
std::vector<Method> allMethods();

} // namespace headway
