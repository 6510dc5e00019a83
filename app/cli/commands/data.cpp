#include "app/cli/command.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/load.h"
#include "core/hub/catalogue.h"

namespace headway::cli {

Report dataShowCommand(Context& context) {
    constexpr std::size_t rowsShown = 12;
    const Dataset data = loadData(context.options.data, context.progress());
    for (const std::string& note : data.notes) {
        context.progress().warn(note);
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
    return {{{"title", data.title},
             {"credit", data.credit},
             {"notes", data.notes},
             {"rows", data.examples.size()},
             {"groups", data.groups.size()},
             {"positives", data.positives()},
             {"examples", examples}},
            concat(data.title, ": ", data.examples.size(), " rows in ", data.groups.size(),
                   " groups, ", data.positives(), " labelled true\n", data.credit,
                   data.credit.empty() ? "\n" : "\n\n", alignColumns(rows),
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
    line.add("data show", "Show data as it will be read", dataShowCommand, Uses::Data)
        .add("source,--data", line.options().data, "A catalogue name, a file or a folder")
        .required();
    line.add("data list", "List the catalogue", dataListCommand, Uses::Nothing);
}

} // namespace headway::cli
