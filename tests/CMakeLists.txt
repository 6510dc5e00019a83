set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
# Tests take longer to optimise than to run.
add_compile_options(-O0)

headway_library(headway_test_support FOLDERS support PUBLIC headway_base Qt6::Test)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
    "HEADWAY_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";HEADWAY_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# headway_test(<name> <folder> <library>...)
# One executable of every source file in the folder. Its main.cpp is optional.
function(headway_test name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
    if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/main.cpp")
        list(APPEND sources support/main.cpp)
    endif()
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE headway_test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_tests)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 1200)
endfunction()

headway_test(base core/base headway_base)
headway_test(text core/text headway_text headway_hub)
headway_test(hub core/hub headway_hub Qt6::Network)
headway_test(data core/data headway_data headway_hub)
