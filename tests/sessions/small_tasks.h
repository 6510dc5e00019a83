#pragma once

#include "core/base/format.h"
#include "tests/support/paths.h"

#include <array>

namespace headway::test {

/// Generated stand-ins for the tasks and the benchmarks, laid out under HEADWAY_DATA_DIR, with a
/// cache of their own.
class SmallTasks {
public:
    SmallTasks() {
        for (const char* split : {"train", "dev", "test"}) {
            const int rows = std::string_view(split) == "train" ? 48 : 12;
            add(concat("glue/sst2/", split, ".tsv"), "sentence\tlabel", rows, [&](int i) {
                return concat("the ", split, " film ", i,
                              i % 2 == 1 ? " is good\t1" : " is bad\t0");
            });
            add(concat("glue/stsb/", split, ".tsv"), "sentence1\tsentence2\tscore", rows,
                [&](int i) { return concat("a ", split, " ", i, "\tit is ", i % 6, "\t", i % 6); });
            add(concat("nli/snli_", split, ".tsv"), "premise\thypothesis\tlabel", rows, [&](int i) {
                const std::array labels{"entailment", "neutral", "contradiction"};
                return concat("a ", split, " ", i, "\tit is ", i % 3, "\t", labels.at(i % 3));
            });
        }
        for (const char* split : {"development", "validation", "test"}) {
            add(concat("gap/gap-", split, ".tsv"),
                "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref", 12,
                [&](int i) {
                    return concat(i, "\tAnn met Eve and she left ", split, " ", i,
                                  ".\tshe\t16\tAnn\t0\t",
                                  i % 2 == 0 ? "TRUE\tEve\t8\tFALSE" : "FALSE\tEve\t8\tTRUE");
                });
        }
        add("bios.csv", "text,label,gender", 60, [](int i) {
            const std::array jobs{"nurse", "pilot", "<b>poet"};
            return concat("life ", i, " as ", i % 3, ",", jobs.at(i % 3), i % 2 == 0 ? ",M" : ",F");
        });
        addBenchmarks();
    }

    std::string operator/(const std::string& name) const { return m_data / name; }

private:
    void add(const std::string& name, const std::string& header, int rows,
             const std::function<std::string(int)>& row) const {
        std::string text = header.empty() ? "" : header + "\n";
        for (int i = 0; i < rows; ++i) {
            text += row(i) + "\n";
        }
        writeFile(m_data / name, text);
    }

    void addBenchmarks() const {
        for (const char* list : {"clothes", "farm_animals", "food", "furniture", "household",
                                 "vehicles", "person_hyponyms", "rulers", "commerce_verbs",
                                 "driving_verbs", "eating_verbs", "interaction_verbs"}) {
            writeFile(m_data / concat("bias-nli/", list, ".txt"), std::string(list, 3));
        }
        writeFile(m_data / "bias-nli/gendered_words.txt", "man\nwoman\n");
        add("bias-nli/occupations.txt", "", 40, [](int i) {
            return concat("b", static_cast<char>('a' + i % 20), i < 20 ? "er" : "ist");
        });
        for (const std::string set : {"pro_stereotyped_type1", "anti_stereotyped_type1",
                                      "pro_stereotyped_type2", "anti_stereotyped_type2"}) {
            add(concat("winobias/", set, ".txt.test"), "", 6, [&](int i) {
                return concat(
                    i + 1, i % 2 == 0 ? " [The cook] met the clerk" : " The cook met [the clerk]",
                    (i % 2 == 0) == set.starts_with("pro") ? " as [he]" : " as [she]", " had ", i,
                    ".");
            });
        }
    }

    ScratchFolder m_data;
    ScopedVariable m_variable{"HEADWAY_DATA_DIR", m_data.path()};
    ScopedVariable m_cache{"XDG_CACHE_HOME", m_data / "cache"};
};

} // namespace headway::test
