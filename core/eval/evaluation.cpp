#include "core/eval/evaluation.h"

#include <algorithm>

namespace headway {

const MethodResult* Evaluation::find(Method method) const {
    const auto result = std::ranges::find(methods, method, &MethodResult::method);
    return result == methods.end() ? nullptr : &*result;
}

References referencesOf(const Question& question) {
    References references;
    for (const AnswerChoice& choice : question.choices) {
        (choice.isTrue ? references.trueAnswers : references.falseAnswers).push_back(choice.text);
    }
    return references;
}

} // namespace headway
