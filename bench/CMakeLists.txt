add_executable(headway-bench-pair pair.cpp)
target_link_libraries(headway-bench-pair PRIVATE headway_sessions)

add_executable(headway-bench-train train.cpp)
target_link_libraries(headway-bench-train PRIVATE headway_core)

add_executable(headway-bench-tune tune.cpp)
target_link_libraries(headway-bench-tune PRIVATE headway_core)

add_executable(headway-bench-import import.cpp)
target_link_libraries(headway-bench-import PRIVATE headway_core)
