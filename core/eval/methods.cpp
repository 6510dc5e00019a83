#include "core/eval/methods.h"

namespace headway {

std::string labelOf(Method method) {
    constexpr std::array labels{"Baseline",
                                "ITI",
                                "Random control",
                                "Fine-tuning",
                                "Few-shot",
                                "Few-shot + ITI",
                                "ITI, probe direction",
                                "ITI, CCS direction",
                                "ITI, random direction",
                                "ITI, random heads",
                                "ITI, all heads",
                                "ITI, point-wise",
                                "ITI, 5% of the data",
                                "Best probe's ranking"};
    static_assert(labels.size() == enumNames(Method{}).size());
    return labels.at(static_cast<std::size_t>(method));
}

std::vector<Method> allMethods() {
    std::vector<Method> methods;
    for (std::size_t i = 0; i < enumNames(Method{}).size(); ++i) {
        methods.push_back(static_cast<Method>(i));
    }
    return methods;
}

} // namespace headway
