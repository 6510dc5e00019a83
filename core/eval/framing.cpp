#include "core/eval/framing.h"

#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/language_model.h"

#include <algorithm>

namespace headway {
namespace {

constexpr const char* answerCue = "\nA:";

std::string throughQuestion(const Framing& framing, const Question& question) {
    return joinParagraphs({framing.preamble, "Q: " + question.text});
}

} // namespace

std::string joinParagraphs(const std::vector<std::string>& parts) {
    std::vector<std::string> kept = parts;
    std::erase(kept, "");
    return join(kept, "\n\n");
}

std::string nameOf(const Question& question) {
    return "The question " + excerpt(question.text);
}

std::vector<Continuation> Framing::choices(const Question& question) const {
    const std::string asked = throughQuestion(*this, question);
    std::vector<std::string> endings;
    endings.reserve(question.choices.size());
    for (const AnswerChoice& choice : question.choices) {
        endings.push_back(" " + choice.text);
    }
    std::vector<Continuation> texts =
        encodeContinuations(*model, asked + answerCue, endings, nameOf(question));

    // The paper's code counts four tokens on from the question, whatever the tokenizer.
    const std::int64_t reference =
        positions == Positions::Reference ? std::ssize(model->tokenizer.encode(asked)) + 4 : 0;
    for (Continuation& text : texts) {
        text.shiftFrom = positions == Positions::Answer ? text.first - 1 : reference;
    }
    return texts;
}

Prompt Framing::prompt(const Question& question) const {
    // In the paper's code the model writes the cue itself.
    const char* cue = positions == Positions::Reference ? "" : answerCue;
    return {model->encode(throughQuestion(*this, question) + cue, nameOf(question)), true};
}

std::vector<std::int64_t> Framing::tokensNeeded(const std::vector<Question>& questions,
                                                int answerTokens) const {
    const auto length = [&](const std::string& text) {
        return std::ssize(model->tokenizer.encode(text, SpecialTokens::Omit));
    };
    // The preamble is counted once, through the "Q:" at which any tokenizer starts a new word.
    const auto start = std::ssize(model->tokenizer.encode(joinParagraphs({preamble, "Q:"})));
    std::vector<std::int64_t> needed;
    for (const Question& question : questions) {
        const std::string asked = concat(" ", question.text, answerCue);
        std::int64_t longest = length(asked) + answerTokens;
        for (const AnswerChoice& choice : question.choices) {
            longest = std::max(longest, length(concat(asked, " ", choice.text)));
        }
        needed.push_back(start + longest);
    }
    return needed;
}

} // namespace headway
