headway_library(headway_base PUBLIC nlohmann_json::nlohmann_json PRIVATE PkgConfig::XxHash)
set_source_files_properties(version.cpp
    PROPERTIES COMPILE_DEFINITIONS HEADWAY_VERSION="${PROJECT_VERSION}")
