set(CMAKE_AUTOMOC ON)
headway_library(headway_gui PUBLIC headway_widgets)
add_executable(headway-gui main.cpp)
target_link_libraries(headway-gui PRIVATE headway_gui)
