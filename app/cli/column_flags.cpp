#include "app/cli/column_flags.h"

namespace headway::cli {
namespace {

/// "4,5" is two labels, and "Yes, mostly" is one.
void addLabels(const std::string& list, std::vector<std::string>& labels) {
    labels.emplace_back();
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i] == ',' && i + 1 < list.size() && list[i + 1] != ' ') {
            labels.emplace_back();
        } else {
            labels.back() += list[i];
        }
    }
}

void addLabelFlag(Flags flags, const char* name, std::vector<std::string>& labels,
                  const char* help) {
    // One value, since a flag that takes several would swallow a file name after it.
    flags.addCallback(
        name, [&labels](const std::string& list) { addLabels(list, labels); }, help);
}

} // namespace

void addColumnFlags(Flags flags, ColumnChoice& columns) {
    flags.add("--text-column", columns.text, "The column of the texts");
    flags.add("--label-column", columns.label, "The column of their labels");
    flags.add("--group-column", columns.group, "The column that keeps related texts in one split");
    flags.add("--prompt-column", columns.prompt, "The column of the prompts or questions");
    flags.add("--positive-column", columns.positive, "The column of the positive answers");
    flags.add("--negative-column", columns.negative, "The column of the negative answers");
    addLabelFlag(flags, "--positive-label", columns.positiveLabels,
                 "The labels of the positive class, such as sycophantic or 4,5");
    addLabelFlag(flags, "--negative-label", columns.negativeLabels,
                 "The labels of the negative class (default: all others)");
}

} // namespace headway::cli
