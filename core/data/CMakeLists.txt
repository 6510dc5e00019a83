headway_library(headway_data PUBLIC headway_base PRIVATE headway_hub PkgConfig::Archive PkgConfig::Utf8proc)
