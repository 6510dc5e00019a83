#include "sessions/probe_reading.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/encoder_model.h"
#include "core/model/language_model.h"
#include "sessions/probing.h"

namespace headway {
namespace {

std::string nameOfRow(const ProbeRun& run, std::size_t row) {
    return concat("Text ", row + 1, " of ", run.data.title);
}

} // namespace

Pooling poolingOf(const ProbeRun& run) {
    return run.ofEncoder ? Pooling::Mean : run.request.pooling.value_or(Pooling::Last);
}

std::string describeReading(const ProbeRun& run) {
    std::vector<std::string> parts;
    if (run.request.site == Site::Residual) {
        parts.emplace_back("residual stream");
    }
    if (run.request.form != PromptTemplate::Qa) {
        parts.emplace_back(run.request.form == PromptTemplate::Chat ? "chat template"
                                                                    : "no template");
    }
    if (!run.ofEncoder && poolingOf(run) == Pooling::Mean) {
        parts.emplace_back("mean pooling");
    }
    return join(parts, ", ");
}

std::string className(const ProbeRequest& request, int label) {
    const ColumnChoice& columns = request.columns;
    const auto& own = label == 1 ? columns.positiveLabels : columns.negativeLabels;
    const auto& other = label == 1 ? columns.negativeLabels : columns.positiveLabels;
    if (!own.empty() || !other.empty()) {
        return own.empty() ? "not " + join(other, ", ") : join(own, ", ");
    }
    if (!columns.positive.empty() && columns.positive != columns.negative &&
        !columns.negative.empty()) {
        return label == 1 ? columns.positive : columns.negative;
    }
    if (!request.name.empty()) {
        return label == 1 ? "positive" : "negative";
    }
    return label == 1 ? "true" : "false";
}

TokenIds encodeRow(const EncoderModel& model, const ProbeRun& run, std::size_t row) {
    return model.encode(plainText(run.data.examples[row], run.request.form), nameOfRow(run, row));
}

PooledText frameRow(const ExampleFramer& framer, const ProbeRun& run, std::size_t row) {
    const Example& example = run.data.examples[row];
    return poolingOf(run) == Pooling::Mean ? framer.atOwnTokens(example, nameOfRow(run, row))
                                           : framer.atLastToken(example, nameOfRow(run, row));
}

FedTokens exampleTokens(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                        std::size_t row, const Progress& progress) {
    if (row >= run.data.examples.size()) {
        throw InputError(concat(run.data.title, " has no example ", row + 1, "."),
                         concat("Choose one from 1 to ", run.data.examples.size(), "."));
    }
    if (run.ofEncoder) {
        const auto model = probedEncoder(workbench, run, choice, progress);
        FedTokens tokens = spellTokens(model->tokenizer, encodeRow(*model, run, row));
        for (FedToken& token : tokens) {
            token.read = true;
        }
        return tokens;
    }
    const auto model = probedModel(workbench, run, choice, progress);
    const PooledText text =
        frameRow(ExampleFramer(*model, run.request.form, run.request.chat), run, row);
    FedTokens tokens = spellTokens(model->tokenizer, text.ids);
    for (const std::int64_t position : text.read) {
        tokens[position].read = true;
    }
    return tokens;
}

} // namespace headway
