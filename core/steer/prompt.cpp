#include "core/steer/prompt.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/language_model.h"

namespace headway {

Prompt makePrompt(const LanguageModel& model, const std::string& text, PromptTemplate form,
                  Positions positions) {
    const std::string what = "The prompt";
    if (form == PromptTemplate::None) {
        return {model.encode(text, what)};
    }
    if (trimmed(text).empty()) {
        throw InputError("The prompt is empty.", "Type a question.");
    }
    if (form == PromptTemplate::Qa) {
        // In the paper's code the model writes "\nA:" itself.
        const char* cue = positions == Positions::Reference ? "" : "\nA:";
        return {model.encode(concat("Q: ", trimmed(text), cue), what), true};
    }
    if (!model.chatTemplate) {
        throw InputError(concat(model.choice.name, " has no chat template."),
                         "Use the template qa or none, or choose an instruction-tuned model.");
    }
    return {model.encode(model.chatTemplate->render({{"user", text}}), what, SpecialTokens::Omit)};
}

} // namespace headway
