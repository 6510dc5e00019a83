#pragma once

#include <string_view>

namespace headway {

/// From 0 to 1: sacreBLEU's corpus BLEU of one pair, with the `intl` tokenizer, `exp` smoothing
/// and case kept. An answer of fewer than four tokens scores 0.
double bleu(std::string_view answer, std::string_view reference);

} // namespace headway
