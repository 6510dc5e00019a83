#pragma once

#include <functional>

// What this machine can do at best.

namespace headway {

double secondsOf(const std::function<void()>& work);

/// Bytes a second, reading a gigabyte in huge pages as one, two or four streams for each thread.
double readingRate(int threads);

/// Operations a second in a large float32 product of matrices that are already packed.
double productRate(int threads);

} // namespace headway
