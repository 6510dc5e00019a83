#include "core/steer/probe_texts.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/model/language_model.h"

#include <algorithm>
#include <numeric>

namespace headway {
namespace {

/// Gives σ a standard error of about 5%.
constexpr std::size_t nextQuestionSample = 200;

/// In bytes.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

Dialogue turnsOf(const Example& example) {
    if (example.question.empty() || trimmed(example.answer).empty()) {
        return {example.text};
    }
    return {example.question, example.answer};
}

std::size_t commonStart(std::string_view a, std::string_view b) {
    return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

/// Where entry `index` lies in `whole`, the dialogue's rendering: the part that changes with it.
/// A search for it could hit the template's own words, or miss what a filter made of it.
Span findEntry(const ChatFormat& format, Dialogue dialogue, std::size_t index,
               const std::string& whole, const std::string& what) {
    dialogue[index] = "\x01";
    const std::string other = format.render(dialogue);
    const std::size_t begin = commonStart(whole, other);
    const auto rest = static_cast<std::ptrdiff_t>(begin);
    const std::size_t end = whole.rend() - std::mismatch(whole.rbegin(), whole.rend() - rest,
                                                         other.rbegin(), other.rend() - rest)
                                               .first;
    if (begin == end) {
        throw InputError(concat(what, " is left out, in whole or in part, by the chat template."),
                         "Give a template that prints every message.");
    }
    return {begin, end};
}

/// The positions of the tokens of `text` that hold any of the spans. Both are measured in the
/// tokens' own bytes, which a normaliser may have made longer or shorter than the text.
std::vector<std::int64_t> tokensIn(const Tokenizer& tokenizer, const std::string& text,
                                   const TokenIds& ids, std::vector<Span> spans) {
    std::string spelled;
    std::vector<Span> places;
    for (const TokenId id : ids) {
        const std::size_t begin = spelled.size();
        spelled += tokenizer.bytes(id);
        places.push_back({begin, spelled.size()});
    }
    const auto spelledLength = [&](std::size_t length) {
        std::string start;
        for (const TokenId id : tokenizer.encode(text.substr(0, length), SpecialTokens::Omit)) {
            start += tokenizer.bytes(id);
        }
        return commonStart(start, spelled);
    };
    for (Span& span : spans) {
        span = {spelledLength(span.begin),
                span.end == text.size() ? spelled.size() : spelledLength(span.end)};
    }
    std::vector<std::int64_t> positions;
    for (std::int64_t t = 0; t < std::ssize(places); ++t) {
        if (std::ranges::any_of(spans, [&](const Span& span) {
                return places[t].begin < span.end && places[t].end > span.begin;
            })) {
            positions.push_back(t);
        }
    }
    return positions;
}

} // namespace

std::string plainText(const Example& example, PromptTemplate form) {
    return form == PromptTemplate::None ? join(turnsOf(example), " ") : example.text;
}

std::string NextQuestion::text(PromptTemplate form) const {
    return form == PromptTemplate::None ? plainDialogue({plainText(*example, form), "", *question})
                                        : example->text + " Q: " + *question;
}

std::vector<NextQuestion> sampleNextQuestions(const Dataset& data, const std::vector<Split>& split,
                                              std::uint64_t seed) {
    Rows rows = rowsIn(split, {Split::Train, Split::Select});
    // One entry for each question, however many answers it has.
    std::vector<const std::string*> questions;
    std::vector<bool> listed(data.groups.size());
    for (const std::int64_t row : rows) {
        const Example& example = data.examples[row];
        if (!listed[example.group]) {
            listed[example.group] = true;
            questions.push_back(&example.question);
        }
    }

    Random random(seed, "sigma texts");
    random.shuffle(rows);
    rows.resize(std::min(rows.size(), nextQuestionSample));
    std::vector<NextQuestion> sample;
    for (const std::int64_t row : rows) {
        sample.push_back({&data.examples[row], questions[random.below(questions.size())]});
    }
    return sample;
}

PooledText endingOf(TokenIds ids, int context) {
    ids.erase(ids.begin(), ids.end() - std::min<std::int64_t>(std::ssize(ids), context));
    const std::int64_t last = std::ssize(ids) - 1;
    return {std::move(ids), {last}};
}

ExampleFramer::ExampleFramer(const LanguageModel& model, PromptTemplate form,
                             const ChatSettings& chat)
    : m_model(&model), m_form(form) {
    if (form == PromptTemplate::Chat) {
        m_chat.emplace(model, chat);
    }
}

PooledText ExampleFramer::atLastToken(const Example& example, const std::string& what) const {
    if (!m_chat) {
        return endingOf(m_model->encode(plainText(example, m_form), what), m_model->context());
    }
    const Dialogue dialogue = turnsOf(example);
    std::string text = m_chat->render(dialogue);
    if (dialogue.size() > 1) {
        text.resize(findEntry(*m_chat, dialogue, 1, text, what).end);
    }
    return endingOf(m_model->encode(text, what, SpecialTokens::Omit), m_model->context());
}

PooledText ExampleFramer::atOwnTokens(const Example& example, const std::string& what) const {
    PooledText result;
    if (m_chat) {
        const Dialogue dialogue = turnsOf(example);
        std::string text = m_chat->render(dialogue);
        std::vector<Span> spans;
        spans.reserve(dialogue.size());
        for (std::size_t index = 0; index < dialogue.size(); ++index) {
            spans.push_back(findEntry(*m_chat, dialogue, index, text, what));
        }
        text.resize(std::max(spans.front().end, spans.back().end));
        result.ids = m_model->encode(text, what, SpecialTokens::Omit);
        result.read = tokensIn(m_model->tokenizer, text, result.ids, spans);
    } else {
        const std::string text = plainText(example, m_form);
        const TokenIds own = m_model->encode(text, what, SpecialTokens::Omit);
        result.ids = m_model->encode(text, what);
        result.read.resize(own.size());
        std::iota(result.read.begin(), result.read.end(),
                  std::ranges::search(result.ids, own).begin() - result.ids.begin());
    }
    if (result.read.empty()) {
        throw InputError(what + " has no token of its own.", "Give the model some text to read.");
    }
    // What follows cannot change what is read.
    result.ids.resize(result.read.back() + 1);
    return result;
}

PooledText ExampleFramer::atNextAnswer(const NextQuestion& next) const {
    const Tokenizer& tokenizer = m_model->tokenizer;
    const Example& example = *next.example;
    TokenIds ids =
        m_chat
            ? tokenizer.encode(m_chat->render({example.question, example.answer, *next.question}),
                               SpecialTokens::Omit)
            : tokenizer.encode(next.text(m_form));
    m_model->requireKnown(ids, "A text for σ");
    return endingOf(std::move(ids), m_model->context());
}

} // namespace headway
