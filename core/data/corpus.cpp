#include "core/data/corpus.h"

#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/messages.h"
#include "core/data/parquet.h"
#include "core/data/plain_text.h"
#include "core/data/sources.h"
#include "core/data/table.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <iterator>

namespace headway {
namespace {

std::vector<std::string> documentsInTable(std::string_view bytes, const std::string& source,
                                          std::vector<std::string>& notes) {
    const Layout layout{Column{{"text", "content", "document", "sentence", "statement"}}};
    const Table table = readTable(bytes, source, {layout});
    notes = table.notes;
    std::vector<std::string> documents;
    Tally empty;
    Tally headings;
    for (const Row& row : table.rows) {
        const std::string_view text = trimmed(table.text(row, 0));
        if (text.empty()) {
            empty.add(row.line);
        } else if (isHeading(text) && text.find('\n') == std::string_view::npos) {
            headings.add(row.line);
        } else {
            documents.emplace_back(text);
        }
    }
    empty.report("Rows dropped for having no text", notes);
    headings.report("Headings left out", notes);
    return documents;
}

void addContent(std::string_view bytes, const Path& file, const std::string& title,
                Corpus& corpus) {
    std::vector<std::string> notes;
    std::vector<std::string> documents =
        hasExtension(file, tableExtensions()) || isParquet(bytes)
            ? documentsInTable(bytes, file.string(), notes)
            : splitDocuments(decodeText(bytes, file.string(), notes), notes);
    if (documents.empty()) {
        notes.emplace_back("It has no text.");
    }
    std::ranges::move(documents, std::back_inserter(corpus.documents));
    for (const std::string& note : notes) {
        corpus.notes.push_back(concat(title, ": ", note));
    }
}

std::vector<Path> textFilesIn(const Path& folder) {
    std::vector<std::string> extensions = tableExtensions();
    extensions.insert(extensions.begin(), {".txt", ".text", ".md", ".raw", ".tokens"});
    std::vector<Path> files = filesIn(folder, extensions);
    std::erase_if(files, [](const Path& file) {
        const std::string name = asciiLower(file.stem().string());
        return name == "readme" || name == "license" || name == "licence";
    });
    return files;
}

} // namespace

Corpus loadCorpus(const std::string& source, const Progress& progress) {
    Corpus corpus;
    if (const CatalogueEntry* entry = entryNamedBy(source, CatalogueKind::GeneralText)) {
        corpus = {entry->title, entry->attribution()};
        addContent(readFromCatalogue(*entry, progress), entry->file, entry->title, corpus);
    } else {
        const Path path = withHome(source);
        corpus.title = titleOf(path);
        std::error_code code;
        for (const Path& file :
             std::filesystem::is_directory(path, code) ? textFilesIn(path) : std::vector{path}) {
            progress.step({"Reading " + file.filename().string()});
            addContent(readSource(file), file, file.filename().string(), corpus);
        }
    }
    if (corpus.documents.empty()) {
        throw InputError(concat(source, " has no text."),
                         concat("Give a file with one document on each line, or one of: ",
                                catalogueNames(CatalogueKind::GeneralText), "."));
    }
    return corpus;
}

} // namespace headway
