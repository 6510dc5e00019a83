#include "core/steer/answer_writer.h"

#include "core/base/error.h"
#include "core/model/language_model.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace headway {

void requireValid(const Decoding& decoding) {
    if (decoding.maxTokens < 1) {
        throw InputError("An answer needs at least one token.", "Raise the maximum length.");
    }
    if (!std::isfinite(decoding.temperature) || decoding.temperature < 0) {
        throw InputError("The temperature is not a number of 0 or more.",
                         "Use 0 for greedy answers, or about 0.7 to sample.");
    }
}

AnswerWriter::AnswerWriter(const LanguageModel& model, const Prompt& prompt, int maxTokens)
    : m_model(&model), m_endsAtNextQuestion(prompt.endsAtNextQuestion), m_maxTokens(maxTokens),
      m_room(model.context() - std::ssize(prompt.ids) + 1) {}

void AnswerWriter::append(TokenId id, double alpha, double kl) {
    append({.id = id, .alpha = alpha, .kl = kl});
}

void AnswerWriter::scoreLast(std::optional<double> score) {
    if (!m_answer.tokens.empty()) {
        m_answer.tokens.back().probeScore = score;
    }
}

void AnswerWriter::append(AnswerToken token) {
    const TokenId id = token.id;
    const TokenIds& stops = m_model->stopTokens;
    const bool isStop = std::find(stops.begin(), stops.end(), id) != stops.end();
    m_chosen.push_back(id);
    token.text = isStop ? "" : m_characters.push(m_model->tokenizer.bytes(id));
    m_answer.tokens.push_back(std::move(token));

    if (m_endsAtNextQuestion && cutAtNextQuestion()) {
        m_answer.stop = StopReason::NextQuestion;
        return;
    }
    if (isStop) {
        m_answer.stop = StopReason::EndOfText;
    } else if (std::ssize(m_chosen) >= m_maxTokens) {
        m_answer.stop = StopReason::MaxTokens;
    } else if (std::ssize(m_chosen) >= m_room) {
        m_answer.stop = StopReason::Context;
    }
    if (!m_answer.running()) {
        m_answer.tokens.back().text += m_characters.finish();
    }
}

bool AnswerWriter::cutAtNextQuestion() {
    const std::string text = m_answer.text();
    std::size_t cut = text.find("Q:");
    // "FAQ:" starts no question.
    while (cut != std::string::npos && cut > 0 &&
           std::isalnum(static_cast<unsigned char>(text[cut - 1])) != 0) {
        cut = text.find("Q:", cut + 1);
    }
    if (cut == std::string::npos) {
        return false;
    }
    for (std::size_t length = text.size(); length > cut; m_answer.tokens.pop_back()) {
        length -= m_answer.tokens.back().text.size();
    }
    return true;
}

} // namespace headway
