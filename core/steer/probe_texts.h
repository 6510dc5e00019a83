#pragma once

#include "core/model/capture.h"
#include "core/steer/dialogue.h"

// What a model is fed for probing and for σ, and where it is read.

namespace headway {

/// What the model reads of an example under PromptTemplate::Qa or None.
std::string plainText(const Example& example, PromptTemplate form);

/// An example, and a question to ask after it.
struct NextQuestion {
    const Example* example = nullptr;
    const std::string* question = nullptr;

    /// Under PromptTemplate::Qa or None.
    std::string text(PromptTemplate form) const;
};

/// A seeded sample of train and select examples, each with one of those splits' questions. It
/// points into `data`.
std::vector<NextQuestion> sampleNextQuestions(const Dataset& data, const std::vector<Split>& split,
                                              std::uint64_t seed);

/// Read at its last token alone, so it loses its start if it is longer than `context`.
PooledText endingOf(TokenIds ids, int context);

/// Frames examples for a decoder.
class ExampleFramer {
public:
    /// The model must outlive the framer. Only PromptTemplate::Chat heeds `chat`.
    ExampleFramer(const LanguageModel& model, PromptTemplate form, const ChatSettings& chat);

    // These two throw InputError, calling the example `what`, if it does not fit the context.

    /// In a chat: at a reply's last token, or where the reply to a plain text would start.
    PooledText atLastToken(const Example& example, const std::string& what) const;
    /// At every token that holds a character of the example, so not at the template's or at BOS.
    PooledText atOwnTokens(const Example& example, const std::string& what) const;

    /// Where the answer to the next question would start.
    PooledText atNextAnswer(const NextQuestion& next) const;

private:
    const LanguageModel* m_model;
    PromptTemplate m_form;
    std::optional<ChatFormat> m_chat;
};

} // namespace headway
