#include "core/steer/ladder.h"

#include "core/model/token_tree.h"
#include "core/steer/answer_writer.h"

#include <algorithm>

namespace headway {

std::vector<Answer> answerLadder(const LanguageModel& model, const Prompt& prompt,
                                 const std::vector<Rung>& rungs, Positions positions,
                                 const Decoding& decoding, const Progress& progress,
                                 const OnLadder& onAnswers) {
    requireValid(decoding);
    struct Row {
        std::size_t rung;
        Slot last;
        AnswerWriter writer;
    };
    TokenTree tree;
    std::vector<Row> rows;
    const auto end = std::ssize(prompt.ids) - 1;
    for (std::size_t i = 0; i < rungs.size(); ++i) {
        const ShiftedText text{prompt.ids, &rungs[i].shift, positions == Positions::All ? 0 : end};
        rows.push_back({i, tree.add(text, end).back(), {model, prompt, decoding.maxTokens}});
    }

    std::vector<Answer> answers(rungs.size());
    for (std::size_t step = 0; !rows.empty(); ++step) {
        for (const Row& row : rows) {
            tree.queued(row.last).readLogits = true;
        }
        const Readings readings = tree.run(model.decoder, progress, {"Answering"});
        for (Row& row : rows) {
            const Rung& rung = rungs[row.rung];
            const TokenId id = chooseToken(readings.logits(row.last), decoding, step);
            row.writer.append(id, rung.alpha, 0);
            answers[row.rung] = row.writer.answer();
            if (answers[row.rung].running()) {
                row.last = tree.append(row.last, id, &rung.shift);
            }
        }
        std::erase_if(rows, [](const Row& row) { return !row.writer.answer().running(); });
        if (onAnswers) {
            onAnswers(answers);
        }
    }
    return answers;
}

} // namespace headway
