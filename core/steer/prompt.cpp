#include "core/steer/prompt.h"

#include "core/steer/dialogue.h"

namespace headway {

Prompt makePrompt(const LanguageModel& model, const std::string& text, PromptTemplate form,
                  Positions positions) {
    return makePrompt(model, Dialogue{text}, form, {}, positions);
}

} // namespace headway
