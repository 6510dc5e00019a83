#include "core/data/primer.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/sources.h"
#include "core/hub/hub_settings.h"

namespace headway {
namespace {

std::string promptText(std::string_view bytes, const std::string& source,
                       const Progress& progress) {
    std::vector<std::string> notes;
    std::string text(trimmed(decodeText(bytes, source, notes)));
    if (text.empty()) {
        throw InputError(concat(source, " has no text."), "Fill it in, or give none in its place.");
    }
    for (const std::string& note : notes) {
        progress.warn(concat(source, ": ", note));
    }
    return text;
}

} // namespace

std::string loadPrimer(const std::string& source, const Progress& progress) {
    if (source == "none") {
        return {};
    }
    const CatalogueEntry* entry = entryNamedBy(source, CatalogueKind::Primer);
    return promptText(entry != nullptr ? readFromCatalogue(*entry, progress)
                                       : readSource(withHome(source)),
                      source, progress);
}

std::string loadInstruction(const std::string& file) {
    return file.empty() || file == "none" ? "" : promptText(readSource(withHome(file)), file, {});
}

} // namespace headway
