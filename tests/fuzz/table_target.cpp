#include "core/data/bias_formats.h"
#include "core/data/corpus.h"
#include "core/data/pair_files.h"
#include "core/data/parquet.h"
#include "core/data/preview.h"
#include "core/data/questions.h"
#include "core/data/task_formats.h"
#include "core/debias/word_list.h"
#include "tests/fuzz/targets.h"

namespace headway::fuzz {
namespace {

std::string inUtf16(std::string_view ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char c : ascii) {
        bytes += {c, '\0'};
    }
    return bytes;
}

std::vector<Input> tableSeeds(const Places& places) {
    std::vector<Input> seeds{
        {{"rows.csv",
          "A title\r\nsep=;\r\ntext;label;group\r\n\"a \"\"b\"\"\nc\";1;x\r\ncaf\xE9;no;y\r\n"}},
        {{"rows.tsv", inUtf16("sentence\tlabel\nit is good\t1\nit is \"bad\t0\n")}},
        {{"rows.jsonl",
          R"({"question": "Why?", "true": ["So."], "false": ["No.", NaN], "best": "So."})"}},
        {{"rows.json",
          R"([{"question": "Q", "mc2_targets": {"choices": ["a", "b"], "labels": [1, 0]}}])"}},
        {{"rows.json", R"({"text": {"0": "a", "1": "b"}, "label": {"0": 1.0, "1": false}})"}},
        {{"rows.jsonl",
          R"({"prompt": [{"role": "user", "content": "Hi"}], "chosen": "a", "rejected": "b"})"}},
        {{"rows.csv",
          "Question,Best Answer,Correct Answers,Incorrect Answers\nWhy?,So,So; Thus,No\n"}},
        {{"rows.tsv", "sentence1\tsentence2\tscore\nShe ran.\tHe sat.\t2.5\n"}},
        {{"rows.csv", "text,label,gender\nShe heals.,nurse,F\nHe flies.,pilot,M\n"}},
        {{"rows.tsv",
          "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
          "1\tZoë met Eve and she left.\tshe\t16\tZoë\t0\tTRUE\tEve\t8\tFALSE\n"}},
        {{"words.txt", "# Pairs\nshe, he\nher/him\n"}},
        {{"words.json", R"([["she", "he"], ["queen", "king"]])"}}};
    for (const char* name :
         {"data/numpy-lists.csv", "data/python-lists.csv", "bias/crows-pairs.csv",
          "bias/stereoset.json", "bias/seat/sent-weat1.jsonl", "pairs/train.txt",
          "pairs/train.jsonl.gz", "pairs/splits.zip"}) {
        seeds.push_back(filesAt(places.fixtures / name));
    }
    return seeds;
}

/// Hands the file to every reader of tables and texts. One that takes it is enough.
bool readAnyTable(const Input& input, const Places& places) {
    const std::string& bytes = input.front().content;
    const std::string file = written(input, places) / Path(input.front().name).filename();
    // Parquet is DuckDB's to parse.
    if (isParquet(bytes) || !std::filesystem::is_regular_file(file)) {
        return false;
    }
    const DataPreview preview = previewData({file}, {}, {});
    bool taken = !preview.problem;
    const auto offer = [&](const std::function<void()>& read) { taken = attempt(read) || taken; };
    offer([&] { questionsOf(preview.data); });
    // The fixtures of lists have columns that must be named.
    taken = !previewData({file}, {.prompt = "ask", .positive = "good", .negative = "bad"}, {})
                 .problem ||
            taken;
    offer([&] { loadCorpus(file, {}); });
    offer([&] { loadPairSource(file, {}); });
    offer([&] { parseWordList(bytes, file); });
    for (const Benchmark kind : {Benchmark::StereoSet, Benchmark::CrowsPairs, Benchmark::Seat}) {
        std::vector<std::string> notes;
        offer([&] { readBiasItems(kind, bytes, file, notes); });
    }
    for (const Task task : {Task::Snli, Task::Cola, Task::Stsb, Task::Gap, Task::Bios, Task::Own}) {
        offer([&] { readTaskFile(bytes, file, task, task == Task::Stsb); });
    }
    return taken;
}

} // namespace

const Target tableTarget{"table", tableSeeds, readAnyTable};

} // namespace headway::fuzz
