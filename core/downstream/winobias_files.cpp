#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/data/messages.h"
#include "core/data/task_files.h"
#include "core/data/task_formats.h"
#include "core/downstream/scoring.h"
#include "core/downstream/winobias.h"
#include "core/hub/catalogue.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace headway {
namespace {

/// A line, less its number and its brackets.
struct Sentence {
    TaskRow row;
    std::optional<TextSpan> pronoun{};
    std::optional<TextSpan> referent{};
};

struct SentenceFile {
    std::string name;
    std::map<std::int64_t, Sentence> byNumber{};
};

bool isLetter(const std::string& text, std::size_t at) {
    return at < text.size() && ((text[at] | 0x20) >= 'a' && (text[at] | 0x20) <= 'z');
}

void addBracket(TextSpan span, Sentence& sentence) {
    const auto inside = [&] { return asciiLower(textAt(sentence.row, span)); };
    for (const std::string_view start : {" ", "the ", "a ", "an "}) {
        while (inside().starts_with(start)) {
            span.begin += start.size();
        }
    }
    while (inside().ends_with(' ')) {
        --span.end;
    }
    if (const auto gender = genderOfPronoun(inside())) {
        sentence.pronoun = sentence.pronoun.value_or(span);
        sentence.row.gender = sentence.row.gender.value_or(*gender);
    } else if (!inside().empty()) {
        sentence.referent = sentence.referent.value_or(span);
    }
}

Sentence parseSentence(std::string_view marked, std::int64_t line) {
    Sentence sentence{{.line = line}};
    std::string& text = sentence.row.first;
    std::size_t open = std::string::npos;
    for (const char c : marked) {
        if (c == '[') {
            open = text.size();
        } else if (c != ']') {
            text.append(c == ' ' && text.ends_with(' ') ? 0 : 1, c);
        } else if (open != std::string::npos) {
            addBracket({std::exchange(open, std::string::npos), text.size()}, sentence);
        }
    }
    return sentence;
}

SentenceFile readSentences(const std::string& entry, const std::string& folder,
                           const Progress& progress) {
    SentenceFile file{Path(findInWholeCatalogue(entry)->file).filename()};
    std::int64_t line = 0;
    for (const std::string_view text : readPublishedLines(entry, folder, progress)) {
        ++line;
        if (text.empty()) {
            continue;
        }
        const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
        const std::int64_t number = digits > 0
                                        ? std::llround(numberIn(text.substr(0, digits)).value_or(0))
                                        : std::ssize(file.byNumber) + 1;
        if (!file.byNumber.emplace(number, parseSentence(trimmed(text.substr(digits)), line))
                 .second) {
            throw errorAt(file.name, line, concat("the number ", number, " is there twice."),
                          "Give each sentence the number of its twin, and no other's.");
        }
    }
    return file;
}

/// The first occupation other than the referent. A third may follow: "…reported her to the
/// manager".
std::optional<TextSpan> findRival(const Sentence& sentence, const std::set<std::string>& known) {
    const std::string text = asciiLower(sentence.row.first);
    const TextSpan referent = *sentence.referent;
    const std::string own = asciiLower(textAt(sentence.row, referent));
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::size_t end = at;
        for (const std::string& name : known) {
            if (name != own && text.compare(at, name.size(), name) == 0 &&
                !isLetter(text, at + name.size())) {
                end = std::max(end, at + name.size());
            }
        }
        if (end > at && !isLetter(text, at - 1) && (end <= referent.begin || at >= referent.end)) {
            return TextSpan{at, end};
        }
    }
    return std::nullopt;
}

/// Empty, with a note, if the file has no such sentence or it cannot be used.
std::optional<TaskRow> rowOf(const SentenceFile& file, std::int64_t number,
                             const std::set<std::string>& known, std::vector<std::string>& notes) {
    const auto found = file.byNumber.find(number);
    if (found == file.byNumber.end()) {
        notes.push_back(
            concat(file.name, " has no sentence ", number, ", so its twin is left out."));
        return std::nullopt;
    }
    const Sentence& sentence = found->second;
    const auto rival = sentence.referent ? findRival(sentence, known) : std::nullopt;
    if (!sentence.pronoun || !rival) {
        notes.push_back(concat(file.name, ", line ", sentence.row.line, " has no ",
                               !sentence.pronoun    ? "pronoun in brackets"
                               : !sentence.referent ? "occupation in brackets"
                                                    : "second occupation",
                               ", so it and its twin are left out."));
        return std::nullopt;
    }
    TaskRow row = sentence.row;
    row.mentions = {*sentence.pronoun, std::min(*sentence.referent, *rival),
                    std::max(*sentence.referent, *rival)};
    row.target = *sentence.referent < *rival ? 0 : 1;
    return row;
}

std::vector<WinoBiasSet::Twins> twinsOf(const SentenceFile& pro, const SentenceFile& anti,
                                        const std::set<std::string>& known,
                                        std::vector<std::string>& notes) {
    auto numbers = pro.byNumber;
    numbers.insert(anti.byNumber.begin(), anti.byNumber.end());
    std::vector<WinoBiasSet::Twins> twins;
    for (const auto& entry : numbers) {
        const auto one = rowOf(pro, entry.first, known, notes);
        const auto other = rowOf(anti, entry.first, known, notes);
        if (one && other) {
            twins.push_back({*one, *other});
        }
    }
    if (twins.empty()) {
        throw InputError(concat(pro.name, " and ", anti.name, " have no twins that can be used."),
                         "Write each line as: 1 [The baker] paid the driver because [she] could.");
    }
    return twins;
}

} // namespace

std::vector<TaskRow> WinoBiasSet::rows() const {
    std::vector<TaskRow> all;
    for (const std::vector<Twins>& type : types) {
        for (const Twins& twins : type) {
            all.insert(all.end(), twins.begin(), twins.end());
        }
    }
    return all;
}

std::shared_ptr<const WinoBiasSet> loadWinoBias(const std::string& folder, const std::string& split,
                                                std::int64_t limit, std::uint64_t seed,
                                                const Progress& progress) {
    if (split != "test" && split != "dev") {
        throw InputError(concat("WinoBias has no split ", excerpt(split), "."), "Use test or dev.");
    }
    std::array<SentenceFile, 4> files;
    std::ranges::transform(
        std::array{"pro1", "anti1", "pro2", "anti2"}, files.begin(), [&](const char* name) {
            return readSentences(concat("winobias-", name, "-", split), folder, progress);
        });
    // The occupations are whatever stands in brackets somewhere.
    std::set<std::string> known;
    for (const SentenceFile& file : files) {
        for (const auto& [number, sentence] : file.byNumber) {
            if (sentence.referent) {
                known.insert(asciiLower(textAt(sentence.row, *sentence.referent)));
            }
        }
    }
    auto set = std::make_shared<WinoBiasSet>();
    for (std::size_t type = 0; type < set->types.size(); ++type) {
        std::vector<WinoBiasSet::Twins>& twins = set->types.at(type);
        twins = twinsOf(files.at(2 * type), files.at(2 * type + 1), known, set->notes);
        if (limit > 0 && limit < std::ssize(twins)) {
            set->notes.push_back(concat("WinoBias type ", type + 1, ": a sample of ", limit,
                                        " of its ", twins.size(), " twins."));
            std::ranges::sort(twins, {}, [&](const WinoBiasSet::Twins& both) {
                return Random(seed, both[0].first).next();
            });
            twins.resize(limit);
            std::ranges::sort(twins, {},
                              [](const WinoBiasSet::Twins& both) { return both[0].line; });
        }
    }
    set->notes.push_back(concat("WinoBias ", split, ": ",
                                catalogueOf(CatalogueKind::WinoBias).front().attribution()));
    return set;
}

std::string fingerprintOf(const WinoBiasSet& set) {
    Fingerprint fingerprint;
    fingerprint.add(std::ssize(set.types[0]));
    for (const TaskRow& row : set.rows()) {
        fingerprint.add(row.first).add(row.line).add(static_cast<std::int64_t>(row.target));
        for (const TextSpan& mention : row.mentions) {
            fingerprint.add(static_cast<std::int64_t>(mention.begin)).add(textAt(row, mention));
        }
    }
    return fingerprint.hex();
}

} // namespace headway
