#pragma once

#include "core/model/language_model.h"
#include "core/probe/token_scorer.h"
#include "core/steer/answer_writer.h"
#include "core/steer/decoding.h"

#include <memory>
#include <span>
#include <vector>

namespace headway {

/// Generates a prompt's baseline and steered answers, a token of each per step.
///
/// A step is one pass of up to three rows: the baseline, the steered answer, and that answer's
/// tokens without steering, for the KL and the probe score. A row is left out while it would repeat
/// another, so until something is shifted the steered answer *is* the baseline, exactly. The
/// baseline and the prompt are computed once, however often the steered answer restarts.
///
/// In a conversation the steered side may have a prompt of its own. The KL is then from that
/// prompt without steering, and the two sides share only the tokens before their prompts part.
class SideBySide {
public:
    /// Reads the prompt. Nothing is steered until restart() or steer().
    SideBySide(std::shared_ptr<const LanguageModel> model, Prompt prompt, const Decoding& decoding,
               const Progress& progress, TokenScorer scorer = {});

    /// Whether this generator's baseline is the one that these settings give.
    bool serves(const LanguageModel& model, const Prompt& prompt, const Decoding& decoding,
                const TokenScorer& scorer = {}) const;

    /// Discards the steered answer, and starts it again under `shift`, as PassToken takes it.
    void restart(Array shift, double alpha, Positions positions, const Progress& progress);
    /// The same, with the steered answer following `prompt` instead of the baseline's.
    void restart(const Prompt& prompt, Array shift, double alpha, Positions positions,
                 const Progress& progress);
    /// Changes the shift from the next token on.
    void steer(Array shift, double alpha);

    /// Whether the next token is shifted.
    bool shifts() const { return shift() != nullptr; }
    bool running() const { return m_baseline.answer().running() || m_steered.answer().running(); }
    /// After an exception the generator must be discarded.
    void step();
    Answers answers() const { return {m_baseline.answer(), m_steered.answer()}; }

private:
    /// The tree's node for a text, and the logits of the token after it.
    struct State {
        Slot slot = noSlot;
        std::vector<float> logits;
        std::vector<NextToken> likeliest;
        /// Of the text's last token. A shifted row has none: it would only read the shift back.
        std::optional<double> probeScore;
    };

    /// Runs all of the prompt but its last token, which the first step feeds, and returns the slot
    /// before that. It skips the `known` slots of its first tokens, and lists new ones in `added`.
    Slot readPrompt(const Prompt& prompt, std::span<const Slot> known, const Array* shift,
                    std::vector<Slot>& added, const Progress& progress);
    /// Runs one token for each state.
    void runRows(const std::vector<PassToken>& tokens, const std::vector<State*>& states);
    void useSteeredPrompt(const Prompt& prompt, const Progress& progress);
    void release(std::vector<Slot>& list);
    Slot addSteeredSlot(Slot parent);
    const Array* shift() const { return m_shift.values.empty() ? nullptr : &m_shift; }

    std::shared_ptr<const LanguageModel> m_model;
    Prompt m_prompt;
    Decoding m_decoding;
    TokenScorer m_scorer;
    KvCache m_cache;
    std::vector<Slot> m_promptSlots;
    Slot m_promptEnd = noSlot;

    /// The steered side's prompt without steering, and the slots that it does not share.
    Prompt m_steeredPrompt;
    std::vector<Slot> m_steeredPromptSlots;
    Slot m_steeredPromptEnd = noSlot;

    AnswerWriter m_baseline;
    /// What each baseline token was chosen from.
    std::vector<State> m_baselineStates;

    AnswerWriter m_steered;
    Array m_shift; ///< Empty if it is all zero.
    double m_alpha = 0;
    bool m_wasShifted = false;
    bool m_leftBaseline = false;
    State m_shifted;
    State m_unshifted;
    /// Those that a restart frees.
    std::vector<Slot> m_steeredSlots;
};

} // namespace headway
