headway_library(headway_text PUBLIC headway_base PRIVATE PkgConfig::PCRE2 PkgConfig::Utf8proc)
