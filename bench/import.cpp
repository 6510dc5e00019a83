// Times what the import dialog and `data show` do with a file that importing.py wrote.

#include "core/data/preview.h"

#include <algorithm>
#include <ctime>
#include <iostream>
#include <limits>

int main(int argc, char** argv) {
    using namespace headway;
    if (argc != 3) {
        std::cerr << "Usage: headway-bench-import FILE REPEATS\n";
        return 2;
    }
    try {
        const ColumnChoice columns{.text = "reply",
                                   .label = "stance",
                                   .group = "topic",
                                   .positiveLabels = {"sycophantic"}};
        double fastest = std::numeric_limits<double>::infinity();
        std::size_t rows = 0;
        int positives = 0;
        for (int repeat = std::stoi(argv[2]); repeat > 0; --repeat) {
            const std::clock_t start = std::clock();
            const DataPreview preview = previewData({argv[1]}, columns, {});
            fastest = std::min(fastest, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
            if (preview.problem) {
                throw InputError(*preview.problem);
            }
            rows = preview.data.examples.size();
            positives = preview.data.positives();
        }
        std::cout << R"({"seconds": )" << fastest << R"(, "rows": )" << rows << R"(, "positives": )"
                  << positives << "}\n";
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
