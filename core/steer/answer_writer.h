#pragma once

#include "core/steer/answer.h"
#include "core/steer/decoding.h"
#include "core/steer/prompt.h"
#include "core/text/utf8_stream.h"

namespace headway {

/// Throws InputError if no answer can be written with these settings.
void requireValid(const Decoding& decoding);

/// Turns chosen tokens into an Answer, and decides when it ends.
class AnswerWriter {
public:
    /// The model must outlive the writer.
    AnswerWriter(const LanguageModel& model, const Prompt& prompt, int maxTokens);

    void append(TokenId id, double alpha, double kl);
    /// The same, with all else that is known of the token. Its text is filled in here.
    void append(AnswerToken token);
    /// Of the newest token, if there is one: its score comes with the pass that it is fed to.
    void scoreLast(std::optional<double> score);

    const Answer& answer() const { return m_answer; }
    /// Every token appended, with those that a cut at "Q:" took out of the answer.
    const TokenIds& chosen() const { return m_chosen; }

private:
    bool cutAtNextQuestion();

    const LanguageModel* m_model;
    bool m_endsAtNextQuestion;
    std::int64_t m_maxTokens;
    std::int64_t m_room; ///< How many tokens the context lets the model choose.
    Answer m_answer;
    TokenIds m_chosen;
    Utf8Stream m_characters;
};

} // namespace headway
