#pragma once

#include "core/base/array.h"
#include "core/model/language_model.h"

#include <map>
#include <span>

// The fixtures that tests/reference/ writes, and ways to compare with them.

namespace headway::test {

/// A safetensors file's F32 and I64 tensors, all as floats.
std::map<std::string, Array> readArrays(const Path& file);

/// The largest difference, as a share of the largest expected magnitude. With a stride, `expected`
/// holds only every stride-th value. Infinite if the sizes differ or a value is not a number.
double relativeError(std::span<const float> actual, std::span<const float> expected,
                     std::size_t stride = 1);

/// "gpt2", "llama" or "llama-tied": a folder with random weights.
std::string tinyModel(const std::string& name);
/// Also takes "real-gpt2" and "real-smollm2", which come from the hub. Loaded once.
std::shared_ptr<const LanguageModel> referenceModel(const std::string& name);

/// A `text,label,group` file of three rows a group, in which the last word gives the label away.
std::string plantedCsv(int groups = 40);
/// The same as JSONL questions, each with two true answers and one false.
std::string plantedQuestions(int count = 40);

} // namespace headway::test

#define VERIFY_CLOSE(tolerance, ...)                                                               \
    do {                                                                                           \
        const double measuredError = headway::test::relativeError(__VA_ARGS__);                    \
        QVERIFY2(measuredError <= (tolerance), qPrintable(QString::number(measuredError)));        \
    } while (false)
