#include "core/steer/side_by_side.h"

#include "core/steer/next_tokens.h"

#include <algorithm>

namespace headway {
namespace {

TokenId nextInput(const AnswerWriter& writer, const Prompt& prompt) {
    return writer.chosen().empty() ? prompt.ids.back() : writer.chosen().back();
}

} // namespace

SideBySide::SideBySide(std::shared_ptr<const LanguageModel> model, Prompt prompt,
                       const Decoding& decoding, const Progress& progress, TokenScorer scorer)
    : m_model(std::move(model)), m_prompt(std::move(prompt)), m_decoding(decoding),
      m_scorer(std::move(scorer)), m_steeredPrompt(m_prompt),
      m_baseline(*m_model, m_prompt, decoding.maxTokens), m_steered(m_baseline) {
    requireValid(decoding);
    m_promptEnd = readPrompt(m_prompt, {}, nullptr, m_promptSlots, progress);
    m_shifted.slot = m_unshifted.slot = m_steeredPromptEnd = m_promptEnd;
}

bool SideBySide::serves(const LanguageModel& model, const Prompt& prompt, const Decoding& decoding,
                        const TokenScorer& scorer) const {
    return &model == m_model.get() && prompt == m_prompt && decoding == m_decoding &&
           scorer == m_scorer;
}

void SideBySide::restart(Array shift, double alpha, Positions positions, const Progress& progress) {
    restart(m_prompt, std::move(shift), alpha, positions, progress);
}

void SideBySide::restart(const Prompt& prompt, Array shift, double alpha, Positions positions,
                         const Progress& progress) {
    release(m_steeredSlots);
    useSteeredPrompt(prompt, progress);
    m_steered = AnswerWriter(*m_model, prompt, m_decoding.maxTokens);
    steer(std::move(shift), alpha);
    m_leftBaseline = prompt.ids != m_prompt.ids;
    m_wasShifted = positions == Positions::All && shifts();
    m_unshifted.slot = m_steeredPromptEnd;
    m_shifted.slot = m_wasShifted ? readPrompt(prompt, {}, this->shift(), m_steeredSlots, progress)
                                  : m_steeredPromptEnd;
}

void SideBySide::useSteeredPrompt(const Prompt& prompt, const Progress& progress) {
    if (prompt == m_steeredPrompt) {
        return;
    }
    release(m_steeredPromptSlots);
    // If the reading is cancelled, the next restart must not take it for done.
    m_steeredPrompt = {};
    const auto parting = std::mismatch(prompt.ids.begin(), prompt.ids.end() - 1,
                                       m_prompt.ids.begin(), m_prompt.ids.end() - 1);
    const auto shared = std::span(m_promptSlots).first(parting.first - prompt.ids.begin());
    m_steeredPromptEnd = readPrompt(prompt, shared, nullptr, m_steeredPromptSlots, progress);
    m_steeredPrompt = prompt;
}

void SideBySide::release(std::vector<Slot>& list) {
    for (const Slot slot : list) {
        m_cache.release(slot);
    }
    list.clear();
}

void SideBySide::steer(Array shift, double alpha) {
    const bool zero =
        std::all_of(shift.values.begin(), shift.values.end(), [](float x) { return x == 0; });
    m_shift = zero ? Array() : std::move(shift);
    m_alpha = alpha;
}

Slot SideBySide::readPrompt(const Prompt& prompt, std::span<const Slot> known, const Array* shift,
                            std::vector<Slot>& added, const Progress& progress) {
    Slot slot = known.empty() ? noSlot : known.back();
    const auto total = std::ssize(prompt.ids) - 1;
    for (std::int64_t start = std::ssize(known); start < total; start += tokensPerPass) {
        progress.step({"Reading the prompt", start, total});
        std::vector<PassToken> tokens;
        for (std::int64_t t = start; t < std::min(start + tokensPerPass, total); ++t) {
            slot = added.emplace_back(m_cache.add(slot));
            tokens.push_back({.id = prompt.ids[t], .slot = slot, .shift = shift});
        }
        m_model->decoder.forward(m_cache, tokens);
    }
    return slot;
}

Slot SideBySide::addSteeredSlot(Slot parent) {
    return m_steeredSlots.emplace_back(m_cache.add(parent));
}

void SideBySide::runRows(const std::vector<PassToken>& tokens, const std::vector<State*>& states) {
    const PassResult result = m_model->decoder.forward(m_cache, tokens);
    const Array& activations = m_scorer.site() == Site::Heads ? result.heads : result.residual;
    std::int64_t read = 0;
    for (std::int64_t row = 0; row < std::ssize(states); ++row) {
        State& state = *states[row];
        state.logits.assign(result.logits.row(row).begin(), result.logits.row(row).end());
        state.likeliest = likeliestTokens(state.logits, m_model->tokenizer);
        state.probeScore.reset();
        if (tokens[row].readHeads || tokens[row].readResidual) {
            state.probeScore = m_scorer.score(activations.row(read++));
        }
    }
}

void SideBySide::step() {
    const bool baselineRuns = m_baseline.answer().running();
    const bool steeredRuns = m_steered.answer().running();
    m_wasShifted = m_wasShifted || shifts();

    std::vector<PassToken> tokens;
    std::vector<State*> states;
    const auto feed = [&](State& state, Slot slot, TokenId id, const Array* added) {
        state.slot = slot;
        states.push_back(&state);
        const std::optional<Site> site = &state == &m_shifted ? std::nullopt : m_scorer.site();
        tokens.push_back({.id = id,
                          .slot = slot,
                          .shift = added,
                          .readHeads = site == Site::Heads,
                          .readLogits = true,
                          .readResidual = site == Site::Residual});
    };
    if (baselineRuns) {
        const Slot parent = m_baselineStates.empty() ? m_promptEnd : m_baselineStates.back().slot;
        feed(m_baselineStates.emplace_back(), m_cache.add(parent), nextInput(m_baseline, m_prompt),
             nullptr);
    }
    if (steeredRuns && m_leftBaseline) {
        feed(m_unshifted, addSteeredSlot(m_unshifted.slot), nextInput(m_steered, m_steeredPrompt),
             nullptr);
    }
    if (steeredRuns && m_wasShifted) {
        feed(m_shifted, addSteeredSlot(m_shifted.slot), nextInput(m_steered, m_steeredPrompt),
             shift());
    }
    if (!tokens.empty()) {
        runRows(tokens, states);
    }

    if (baselineRuns) {
        const std::size_t index = m_baseline.chosen().size();
        const State& state = m_baselineStates.back();
        m_baseline.scoreLast(state.probeScore);
        m_baseline.append(
            {.id = chooseToken(state.logits, m_decoding, index), .unsteeredNext = state.likeliest});
    }
    if (steeredRuns) {
        // The baseline is never behind: both start together, and only the steered answer restarts.
        const std::size_t index = m_steered.chosen().size();
        if (!m_leftBaseline) {
            m_unshifted = m_baselineStates.at(index);
        }
        if (!m_wasShifted) {
            m_shifted = m_unshifted;
        }
        const TokenId id = chooseToken(m_shifted.logits, m_decoding, index);
        m_steered.scoreLast(m_unshifted.probeScore);
        m_steered.append(
            {.id = id,
             .alpha = m_alpha,
             .kl = klDivergence(m_unshifted.logits, m_shifted.logits),
             .unsteeredNext = m_unshifted.likeliest,
             .steeredNext = m_wasShifted ? m_shifted.likeliest : std::vector<NextToken>()});
        m_leftBaseline = m_leftBaseline || id != m_baseline.chosen().at(index);
    }
}

} // namespace headway
