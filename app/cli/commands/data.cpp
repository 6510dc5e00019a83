#include "app/cli/command.h"

#include "app/cli/column_flags.h"
#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/preview.h"
#include "core/hub/catalogue.h"
#include "sessions/data_reports.h"

namespace headway::cli {
namespace {

constexpr std::size_t rowsShown = 12;

Json mappingJson(const ColumnChoice& mapping) {
    Json json = Json::object();
    for (const auto& [role, column] : {std::pair{"text", mapping.text},
                                       {"label", mapping.label},
                                       {"group", mapping.group},
                                       {"prompt", mapping.prompt},
                                       {"positive", mapping.positive},
                                       {"negative", mapping.negative}}) {
        if (!column.empty()) {
            json[role] = column;
        }
    }
    return json;
}

Json classJson(const ClassStatistics& one) {
    return {{"rows", one.rows},
            {"mean_length", one.meanLength},
            {"median_length", one.medianLength},
            {"shortest", one.shortest},
            {"longest", one.longest}};
}

Json previewJson(const DataPreview& preview) {
    const DataStatistics& statistics = preview.statistics;
    Json labels = Json::array();
    for (const LabelValue& label : preview.labels) {
        labels.push_back(
            {{"value", label.text}, {"rows", label.rows}, {"class", nameOf(label.meaning)}});
    }
    return {{"columns", preview.columns},
            {"first_rows", preview.firstRows},
            {"mapping", mappingJson(preview.mapping)},
            {"labels", labels},
            {"classes",
             {{"positive", classJson(statistics.classes[1])},
              {"negative", classJson(statistics.classes[0])}}},
            {"duplicates", statistics.duplicates},
            {"conflicts", statistics.conflicts},
            {"length_auc", statistics.lengthAuc ? Json(*statistics.lengthAuc) : Json()},
            {"warnings", statistics.warnings}};
}

/// The file's columns, what each is read as, and the labels.
std::string mappingText(const DataPreview& preview) {
    const Json mapping = mappingJson(preview.mapping);
    std::vector<std::vector<std::string>> rows{{"Column", "Read as", "First value"}};
    for (std::size_t i = 0; i < preview.columns.size(); ++i) {
        std::vector<std::string> roles;
        for (const auto& role : mapping.items()) {
            if (role.value() == preview.columns[i]) {
                roles.push_back(role.key());
            }
        }
        rows.push_back(
            {oneLine(preview.columns[i], 40), join(roles, ", "),
             preview.firstRows.empty() ? "" : oneLine(preview.firstRows.front()[i], 60)});
    }
    std::vector<std::vector<std::string>> labels{{"Label", "Rows", "Class"}};
    for (const LabelValue& label : preview.labels) {
        if (labels.size() > rowsShown) {
            labels.push_back({"…"});
            break;
        }
        labels.push_back({oneLine(label.text, 40), concat(label.rows), nameOf(label.meaning)});
    }
    return alignColumns(rows) + (preview.labels.empty() ? "" : "\n" + alignColumns(labels));
}

std::string statisticsText(const DataPreview& preview) {
    ResultTable table = classesTable(preview);
    for (std::vector<TableCell>& row : table.rows) {
        row.front().text = asciiLower(row.front().text);
    }
    return concat(textOf(table), describe(preview.statistics), "\n");
}

} // namespace

Report dataShowCommand(Context& context) {
    const DataPreview preview =
        previewData(context.options.data, context.options.columns, context.progress());
    if (preview.problem) {
        if (!preview.columns.empty()) {
            context.console.say(mappingText(preview));
        }
        throw InputError(*preview.problem);
    }
    const Dataset& data = preview.data;
    for (const auto* texts : {&data.notes, &preview.statistics.warnings}) {
        for (const std::string& text : *texts) {
            context.progress().warn(text);
        }
    }

    Json examples = Json::array();
    std::vector<std::vector<std::string>> rows{{"Label", "Group", "Text"}};
    for (const Example& example : data.examples) {
        examples.push_back({{"text", example.text},
                            {"label", example.label},
                            {"group", example.group},
                            {"group_name", data.groups[example.group]}});
        if (rows.size() <= rowsShown) {
            rows.push_back({concat(example.label), concat(example.group), oneLine(example.text)});
        }
    }
    const std::size_t hidden = data.examples.size() + 1 - rows.size();
    Json json = previewJson(preview);
    json.update(Json{{"title", data.title},
                     {"credit", data.credit},
                     {"notes", data.notes},
                     {"rows", data.examples.size()},
                     {"groups", data.groups.size()},
                     {"positives", data.positives()}});
    json["examples"] = std::move(examples);
    return {std::move(json),
            concat(data.title, ": ", data.examples.size(), " rows in ", data.groups.size(),
                   " groups, ", data.positives(), " labelled true\n", data.credit,
                   data.credit.empty() ? "\n" : "\n\n", mappingText(preview), "\n",
                   statisticsText(preview), "\n", alignColumns(rows),
                   hidden > 0 ? concat("… and ", hidden, " more; --json lists them all.\n") : "")};
}

Report dataListCommand(Context& /*context*/) {
    Report report;
    for (const CatalogueEntry& entry : wholeCatalogue()) {
        // Scripts pass every name under "data" to --data.
        const char* list = entry.kind == CatalogueKind::LabelledData ? "data" : "other";
        report.json[list].push_back({{"name", entry.name},
                                     {"kind", nameOf(entry.kind)},
                                     {"title", entry.title},
                                     {"description", entry.description},
                                     {"licence", entry.licence},
                                     {"credit", entry.credit}});
        report.text += concat(entry.name, " (", describe(entry.kind), ")\n  ", entry.description,
                              "\n  ", entry.attribution(), "\n");
    }
    return report;
}

void addDataCommands(CommandLine& line) {
    line.addGroup("data", "Look at data sets");
    Flags show = line.add("data show", "Show data as it will be read", dataShowCommand, Uses::Data);
    show.add("source,--data", line.options().data, "A catalogue name, a file or a folder")
        .required();
    addColumnFlags(show, line.options().columns);
    line.add("data list", "List the catalogue", dataListCommand, Uses::Nothing);
}

} // namespace headway::cli
