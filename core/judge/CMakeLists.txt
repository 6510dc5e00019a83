headway_library(headway_judge
    PUBLIC headway_base
    PRIVATE headway_text headway_hub headway_data PkgConfig::Utf8proc)
headway_embed(headway_judge judgeJson resources/judge.json)

# Only scripts/fit-judge needs it.
add_executable(headway-judge-fit EXCLUDE_FROM_ALL fit/main.cpp)
target_link_libraries(headway-judge-fit PRIVATE headway_judge)
