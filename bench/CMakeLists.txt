add_executable(headway-bench-engine engine.cpp limits.cpp)
target_link_libraries(headway-bench-engine PRIVATE headway_sessions)

add_executable(headway-bench-train train.cpp)
target_link_libraries(headway-bench-train PRIVATE headway_core)

add_executable(headway-bench-tune tune.cpp)
target_link_libraries(headway-bench-tune PRIVATE headway_core)

add_executable(headway-bench-import import.cpp)
target_link_libraries(headway-bench-import PRIVATE headway_core)

if(HEADWAY_GUI)
    add_executable(headway-bench-window window.cpp)
    target_link_libraries(headway-bench-window PRIVATE headway_gui Qt6::Test SQLiteCpp)

    add_executable(headway-bench-soak soak.cpp soak_checks.cpp ../tests/app/gui/user.cpp)
    target_link_libraries(headway-bench-soak PRIVATE headway_gui headway_test_support SQLiteCpp)
endif()

# What faults.py needs.
add_executable(headway-bench-save-as save_as.cpp)
target_link_libraries(headway-bench-save-as PRIVATE headway_sessions)
add_library(headway-fault-injector MODULE fault_injector.cpp)
target_link_libraries(headway-fault-injector PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(headway-fault-injector PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_test(NAME faults COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/faults.py" --no-timer
    --kills 12 --full-disks 3 --pairs 3 --programs "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    --injector $<TARGET_FILE:headway-fault-injector>)
