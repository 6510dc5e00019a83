set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
# Tests take longer to optimise than to run.
add_compile_options(-O0)

headway_library(headway_test_support FOLDERS support PUBLIC headway_core Qt6::Test)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
    "HEADWAY_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";HEADWAY_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# What the property tests and scripts/fuzz feed damaged files to. libFuzzer's entry points are
# compiled here only to keep them sound.
headway_library(headway_fuzz FOLDERS fuzz PUBLIC headway_sessions PRIVATE SQLiteCpp)
add_library(headway_fuzz_main OBJECT fuzz/main.cpp)
target_link_libraries(headway_fuzz_main PRIVATE headway_fuzz)
set_target_properties(headway_fuzz headway_fuzz_main PROPERTIES AUTOMOC OFF)

# headway_test(<name> FOLDERS <folder>... [MAIN <file>] [LINK <library>...])
# One executable of every source file in the folders.
function(headway_test name)
    cmake_parse_arguments(arg "" "MAIN" "FOLDERS;LINK" ${ARGN})
    if(NOT arg_MAIN)
        set(arg_MAIN support/main.cpp)
    endif()
    add_executable(${name}_tests ${arg_MAIN})
    foreach(folder IN LISTS arg_FOLDERS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
        target_sources(${name}_tests PRIVATE ${sources})
    endforeach()
    target_link_libraries(${name}_tests PRIVATE headway_test_support ${arg_LINK})
    add_test(NAME ${name} COMMAND ${name}_tests)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 1800)
endfunction()

headway_test(core FOLDERS core LINK Qt6::Network ${Highway_LINK_LIBRARIES})
headway_test(sessions FOLDERS sessions app/cli LINK headway_fuzz headway_sessions SQLiteCpp)
add_dependencies(sessions_tests programs)
headway_test(window FOLDERS app/gui MAIN app/gui/main.cpp LINK headway_gui SQLiteCpp)
add_dependencies(window_tests headway-gui)

add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh" "${PROJECT_BINARY_DIR}"
    "${DuckDB_LIBRARY}")
set_tests_properties(install PROPERTIES TIMEOUT 1800)

# The code that threads share, and its tests, under ThreadSanitizer. The rest is linked as built.
option(HEADWAY_RACE_TESTS "Build races_tests, which needs a Qt before 6.7" ${HEADWAY_WERROR})
if(HEADWAY_RACE_TESTS AND Qt6_VERSION VERSION_LESS 6.7)
    add_library(headway_threads OBJECT ../sessions/generating.cpp ../sessions/worker.cpp
                ../widgets/worker_link.cpp sessions/worker_test.cpp)
    target_link_libraries(headway_threads PUBLIC headway_sessions headway_test_support)
    target_compile_options(headway_threads PUBLIC -fsanitize=thread -g1)
    set_target_properties(headway_threads PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

    headway_test(races FOLDERS races MAIN races/main.cpp LINK headway_threads headway_widgets)
    set(invoke _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)
    target_compile_definitions(races_tests PRIVATE HEADWAY_INVOKE_METHOD="${invoke}")
    target_link_options(races_tests PRIVATE -fsanitize=thread LINKER:--wrap=${invoke})
endif()
