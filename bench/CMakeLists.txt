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
endif()
