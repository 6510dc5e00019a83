headway_library(headway_data PUBLIC headway_base
    PRIVATE headway_hub PkgConfig::Archive PkgConfig::Utf8proc ${CMAKE_DL_LIBS})

# DuckDB is loaded when a Parquet file is met, not linked: its folder on the program's search path
# would put conda's OpenSSL in place of the system's.
if(DuckDB_LIBRARY)
    set_source_files_properties(duckdb.cpp PROPERTIES
        COMPILE_DEFINITIONS "HEADWAY_DUCKDB_LIBRARY=\"${DuckDB_LIBRARY}\"")
    # A conda build needs the newer C++ runtime beside it, unless libtorch brings one.
    cmake_path(REPLACE_FILENAME DuckDB_LIBRARY libstdc++.so.6 OUTPUT_VARIABLE runtime)
    if(EXISTS "${runtime}" AND NOT LibTorch_libstdc++.so.6)
        file(CREATE_LINK "${runtime}" "${CMAKE_CURRENT_BINARY_DIR}/libstdc++.so.6" SYMBOLIC)
        target_link_libraries(headway_data PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/libstdc++.so.6")
    endif()
endif()
