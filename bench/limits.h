#pragma once

#include "core/model/compute.h"

#include <functional>

// What this machine can do at best.

namespace headway {

double secondsOf(const std::function<void()>& work);

/// Bytes a second, reading a gigabyte in huge pages as one, two or four streams for each thread.
double readingRate(int threads);

/// Operations a second in a large product of matrices that are already packed, in float32 or
/// bfloat16, with nothing else to do.
double productRate(const Compute& compute);

} // namespace headway
