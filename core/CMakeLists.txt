add_subdirectory(base)
add_subdirectory(text)
add_subdirectory(hub)
add_subdirectory(data)
add_subdirectory(judge)

# The only library that sees libtorch. Its headers that end in _torch.h stay inside it.
headway_library(headway_core
    FOLDERS model probe steer debias tune bias downstream embed eval export
    PUBLIC headway_base headway_text headway_hub headway_data headway_judge
    PRIVATE LibTorch::LibTorch PkgConfig::Utf8proc ${Highway_LINK_LIBRARIES})
target_include_directories(headway_core SYSTEM PRIVATE ${Highway_INCLUDE_DIRS})
headway_embed(headway_core embeddingWords resources/embeddings/words.json)
headway_embed(headway_core embeddingVocabulary resources/embeddings/vocabulary.txt)
