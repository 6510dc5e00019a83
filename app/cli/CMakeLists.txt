headway_library(headway_cli PUBLIC headway_sessions PRIVATE CLI11::CLI11)
add_executable(headway main.cpp)
target_link_libraries(headway PRIVATE headway_cli)
