cmake_minimum_required(VERSION 3.22)
project(Headway VERSION 0.1.0 LANGUAGES C CXX)

option(HEADWAY_GUI "Build the window and the tests, which both need Qt" ON)
option(HEADWAY_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Dependencies)
include(Targets)

add_subdirectory(core)
add_subdirectory(sessions)
if(HEADWAY_GUI)
    add_subdirectory(widgets)
    add_subdirectory(app/gui)
    enable_testing()
    add_subdirectory(tests)
endif()
add_subdirectory(app/cli)
add_subdirectory(bench)

# What scripts/run and an installation need.
add_custom_target(programs ALL DEPENDS headway $<TARGET_NAME_IF_EXISTS:headway-gui>)
include(Install)
include(Packages)

# CMake 3.25 does not run moc again when a glob finds a new file, unless its stamp is gone.
file(GLOB mocStamps "${PROJECT_BINARY_DIR}/*/*_autogen/timestamp"
     "${PROJECT_BINARY_DIR}/app/*/*_autogen/timestamp")
if(mocStamps)
    file(REMOVE ${mocStamps})
endif()
