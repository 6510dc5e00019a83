# The project that scripts/fuzz builds with clang++. Each program has its own parsers compiled under
# the sanitizers, and takes all else from the libraries of the ordinary build.
# 3.24 is the first whose LINK_ONLY keeps libtorch's headers from the other sources.
cmake_minimum_required(VERSION 3.24)
project(HeadwayFuzz LANGUAGES C CXX)

get_filename_component(root ../.. ABSOLUTE)
list(APPEND CMAKE_MODULE_PATH "${root}/cmake")
include(Dependencies)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${root}" ccache)
include_directories("${root}")
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all
    -fsanitize=fuzzer-no-link,address,undefined
    # These checks are on every access, cost the most, and add little to AddressSanitizer's.
    -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr,function)
add_link_options(-fsanitize=fuzzer,address,undefined -fuse-ld=mold)

add_library(entry OBJECT main.cpp)

set(built tests/libheadway_fuzz.a sessions/libheadway_sessions.a core/libheadway_core.a)
foreach(part judge data hub text base)
    list(APPEND built core/${part}/libheadway_${part}.a)
endforeach()
list(TRANSFORM built PREPEND "${root}/build/")

# fuzz_target(<name> <pattern>...)
# The patterns name the sources to instrument, less ".cpp". Their objects come first in the link, and
# so take the place of those in the libraries.
function(fuzz_target name)
    list(TRANSFORM ARGN REPLACE "(.+)" "${root}/\\1.cpp")
    add_executable(${name})
    foreach(pattern IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS "${pattern}")
        if(NOT sources)
            message(FATAL_ERROR "The fuzz target ${name} names ${pattern}, which is gone.")
        endif()
        target_sources(${name} PRIVATE ${sources})
        # Only there: conda's headers of other libraries would hide the system's.
        list(FILTER sources INCLUDE REGEX "_torch.cpp$")
        set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-isystem${LibTorch_INCLUDE_DIR}")
    endforeach()
    target_link_libraries(${name} PRIVATE entry ${built} $<LINK_ONLY:LibTorch::LibTorch>
        SQLiteCpp SQLite::SQLite3 CURL::libcurl OpenSSL::Crypto PkgConfig::Archive PkgConfig::PCRE2
        PkgConfig::Utf8proc PkgConfig::XxHash ${Highway_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
endfunction()

fuzz_target(safetensors core/model/safetensors core/model/stored_tensor core/steer/vector_file)
fuzz_target(checkpoint core/model/pickle core/model/state_dict_torch core/model/stored_tensor
    core/model/spec core/model/families/config core/model/families/llama
    core/model/families/rotation core/debias/training_folder)
fuzz_target(tokenizer core/text/tokenizer core/text/tokenizer/* core/text/unicode
    core/text/utf8_stream)
fuzz_target(template core/text/jinja/* core/text/unicode)
fuzz_target(table core/data/archive core/data/bias_formats core/data/delimited core/data/encoding
    core/data/fields core/data/formats core/data/header* core/data/json_* core/data/list_literal
    core/data/plain_text core/data/preview core/data/sentence_pairs core/data/table
    core/data/task_formats core/debias/word_list)
fuzz_target(session sessions/snapshot sessions/store/audits sessions/store/baselines
    sessions/store/bias sessions/store/datasets sessions/store/downstream sessions/store/embeddings
    sessions/store/evaluations sessions/store/generations sessions/store/probes
    sessions/store/sweeps sessions/store/vectors sessions/store/word_spaces core/bias/comparison
    core/bias/outcomes core/embed/word_maps core/eval/summary core/eval/tables core/probe/scatter)
