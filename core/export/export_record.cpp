#include "core/export/export_record.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/base/version.h"
#include "core/data/messages.h"
#include "core/export/escaping.h"

namespace headway {
namespace {

Json conceptJson(const ExportedConcept& part) {
    Json json{{"name", part.name}, {"alpha", part.alpha}, {"imported", part.direction.empty()}};
    if (!part.direction.empty()) {
        json.update({{"direction", part.direction},
                     {"heads", part.heads},
                     {"data", part.data},
                     {"credit", part.credit},
                     {"rows", part.rows},
                     {"split_seed", part.splitSeed},
                     {"template", part.form},
                     {"pooling", part.pooling},
                     {"positive", part.positive}});
    }
    return json;
}

/// No user's text goes here but a hub name, and a JSON string is a YAML one.
std::string frontMatter(const ExportRecord& record) {
    return concat("---\nlibrary_name: transformers\npipeline_tag: text-generation\n",
                  record.commit.empty() ? "" : concat("base_model: ", dumpJson(record.base), "\n"),
                  "tags:\n- headway\n- inference-time-intervention\n---\n");
}

std::string conceptSection(const ExportedConcept& part) {
    const std::string title = concat("### ", markdownText(part.name), "\n\n");
    if (part.direction.empty()) {
        return concat(title, "A vector that was imported from a file, times ", part.alpha, ".\n\n");
    }
    return concat(title, "| setting | value |\n|---|---|\n| data | ", markdownText(part.data), ", ",
                  counted(part.rows, "row"), " |\n| credit | ",
                  part.credit.empty() ? "none was recorded" : markdownText(part.credit),
                  " |\n| heads | ", part.heads.empty() ? "none" : join(part.heads, ", "),
                  " |\n| α | ", part.alpha, " |\n| direction | ", part.direction,
                  " |\n| positive class | ", markdownText(part.positive), " |\n| template | ",
                  part.form, " |\n| pooling | ", part.pooling, " |\n| seed of the split | ",
                  part.splitSeed, " |\n\n");
}

std::string verificationSection(const ExportRecord& record) {
    const Fidelity& fidelity = record.fidelity;
    return concat("## Verification\n\nHeadway loaded these files again, in ", record.precision,
                  ", and compared their next-token distributions with those of the steered base "
                  "model, at ",
                  fidelity.tokens, " positions of ", counted(fidelity.kl.count, "document"), " (",
                  markdownText(record.text), ").\n\n| measure | value |\n|---|---|\n",
                  "| KL from the live steering, in nats | ", roughly(fidelity.kl.value), " |\n",
                  "| the same for the base model with no steering | ",
                  roughly(fidelity.unsteeredKl.value), " |\n",
                  "| positions with the same top token | ", percent(fidelity.agreement), " |\n",
                  "| largest difference in a log-probability | ",
                  roughly(fidelity.largestDifference), " |\n\n");
}

} // namespace

Json toJson(const ExportRecord& record) {
    const Fidelity& fidelity = record.fidelity;
    Json json{{"headway_version", productVersion()},
              {"model", record.base},
              {"commit", record.commit},
              {"model_fingerprint", record.fingerprint},
              {"concepts", Json::array()},
              {"seed", record.seed},
              {"site", nameOf(record.site)},
              {"heads", record.heads},
              {"text", record.text},
              {"dtype", record.precision},
              {"documents", fidelity.kl.count},
              {"tokens", fidelity.tokens},
              {"kl", fidelity.kl.value},
              {"kl_interval", {fidelity.kl.low, fidelity.kl.high}},
              {"unsteered_kl", fidelity.unsteeredKl.value},
              {"unsteered_kl_interval", {fidelity.unsteeredKl.low, fidelity.unsteeredKl.high}},
              {"agreement", fidelity.agreement},
              {"largest_difference", fidelity.largestDifference},
              {"notes", record.notes}};
    for (const ExportedConcept& part : record.concepts) {
        json["concepts"].push_back(conceptJson(part));
    }
    if (!record.architecture.empty()) {
        json.update({{"architecture", record.architecture},
                     {"stored_dtype", record.storedType},
                     {"bytes", record.bytes},
                     {"rounding", record.rounding}});
    }
    return json;
}

std::string modelCard(const ExportRecord& record) {
    const std::string base = markdownText(record.base);
    std::string card = concat(
        frontMatter(record), "\n# ", base, ", steered\n\nThis is ", base,
        record.commit.empty() ? "" : concat(" at commit ", markdownText(record.commit)),
        " with Inference-Time Intervention (Li et al., 2023) baked in by Headway ",
        productVersion(),
        ". Each steered attention head is shifted by α·σ·θ, where θ is a "
        "concept's direction and σ the spread of the head's activations along it. The shift is "
        "held in the biases of the attention output projections; no other weight has changed.\n\n"
        "It loads as `",
        record.architecture,
        "`, with no custom code:\n\n```python\n"
        "from transformers import AutoModelForCausalLM, AutoTokenizer\n\n"
        "tokenizer = AutoTokenizer.from_pretrained(folder)\n"
        "model = AutoModelForCausalLM.from_pretrained(folder, dtype=\"float32\")\n```\n\n"
        "## Steering\n\nThe heads that are shifted: ",
        record.heads.empty() ? "none" : join(record.heads, ", "),
        ". The seed of any random direction: ", record.seed, ".\n\n");
    for (const ExportedConcept& part : record.concepts) {
        card += conceptSection(part);
    }
    card += verificationSection(record) + "## Limits\n\n";
    for (const std::string& note : record.notes) {
        card += concat("- ", markdownText(note), "\n");
    }
    return card +
           "- The verification shows that these files equal the steering, not that the steering "
           "helps. Steering can make text worse in ways that its data does not show, and it is no "
           "safeguard.\n\n"
           "## Licence\n\nThe base model's licence and terms of use apply to this model. The "
           "data's licence may apply too.\n";
}

} // namespace headway
