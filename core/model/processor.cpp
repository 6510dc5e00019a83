// What the processor can do, as panel_product.h asks it.

#include "core/base/files.h"
#include "core/model/panel_product.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace headway {

bool panelProductServes() {
    return hasAvx2() && !environment("HEADWAY_ONEDNN");
}

#if defined(__x86_64__)
bool hasAvx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

bool hasBFloat16() {
    return __builtin_cpu_supports("avx512bf16");
}

bool hasAmx() {
    constexpr unsigned amxBFloat16 = 1U << 22U;
    static const bool found = [] {
        unsigned unused = 0;
        unsigned features = 0;
        return __get_cpuid_count(7, 0, &unused, &unused, &unused, &features) != 0 &&
               (features & amxBFloat16) != 0;
    }();
    return found;
}
#else
bool hasAvx2() {
    return false;
}

bool hasBFloat16() {
    return false;
}

bool hasAmx() {
    return false;
}
#endif

} // namespace headway
