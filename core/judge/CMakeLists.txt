headway_library(headway_judge
    PUBLIC headway_base
    PRIVATE headway_text headway_hub headway_data PkgConfig::Utf8proc)
headway_embed(headway_judge judgeJson resources/judge.json)
