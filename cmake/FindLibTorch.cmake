# Finds libtorch under HEADWAY_TORCH (a conda prefix, an unpacked archive or a wheel's torch folder)
# and defines LibTorch::LibTorch. PyTorch's own TorchConfig.cmake is not used: it demands protobuf's
# CMake files for a conda build, and the whole CUDA toolkit for a CUDA one.
set(HEADWAY_TORCH "$ENV{HEADWAY_TORCH}" CACHE PATH "The folder that holds libtorch's include and lib")

# Not cached, so that a change of HEADWAY_TORCH takes effect.
find_path(LibTorch_INCLUDE_DIR ATen/core/Tensor.h NO_CACHE
    HINTS "${HEADWAY_TORCH}/include" "${HEADWAY_TORCH}/torch/include")
if(LibTorch_INCLUDE_DIR)
    get_filename_component(LibTorch_LIBRARY_DIR "${LibTorch_INCLUDE_DIR}/../lib" ABSOLUTE)
    foreach(name torch_cpu c10 torch_cuda libstdc++.so.6 libgomp.so.1)
        find_library(LibTorch_${name} ${name} PATHS "${LibTorch_LIBRARY_DIR}" NO_DEFAULT_PATH NO_CACHE)
    endforeach()
    foreach(header torch/csrc/api/include/torch/version.h torch/headeronly/version.h)
        if(EXISTS "${LibTorch_INCLUDE_DIR}/${header}")
            file(READ "${LibTorch_INCLUDE_DIR}/${header}" text)
            if(text MATCHES "TORCH_VERSION_MAJOR ([0-9]+).*define TORCH_VERSION_MINOR ([0-9]+)")
                set(LibTorch_VERSION "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
            endif()
        endif()
    endforeach()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch
    REQUIRED_VARS LibTorch_torch_cpu LibTorch_c10 LibTorch_INCLUDE_DIR
    VERSION_VAR LibTorch_VERSION
    REASON_FAILURE_MESSAGE "Run scripts/setup, or set HEADWAY_TORCH to a libtorch 2.11 or newer.")

if(LibTorch_FOUND AND NOT TARGET LibTorch::LibTorch)
    add_library(LibTorch::LibTorch INTERFACE IMPORTED)
    target_include_directories(LibTorch::LibTorch INTERFACE "${LibTorch_INCLUDE_DIR}")
    # at::parallel_for is inline OpenMP, and must run on the same runtime as libtorch.
    target_compile_options(LibTorch::LibTorch INTERFACE -fopenmp)
    target_link_libraries(LibTorch::LibTorch INTERFACE "${LibTorch_torch_cpu}" "${LibTorch_c10}")
    if(LibTorch_libgomp.so.1)
        target_link_libraries(LibTorch::LibTorch INTERFACE "${LibTorch_libgomp.so.1}")
    else()
        target_link_libraries(LibTorch::LibTorch INTERFACE gomp)
    endif()
    # A conda build needs the newer C++ runtime that sits beside it.
    if(LibTorch_libstdc++.so.6)
        target_link_libraries(LibTorch::LibTorch INTERFACE "${LibTorch_libstdc++.so.6}")
    endif()
    # Nothing calls the CUDA library by name: it registers its kernels when it is loaded.
    if(LibTorch_torch_cuda)
        target_link_libraries(LibTorch::LibTorch INTERFACE
            "-Wl,--push-state,--no-as-needed,${LibTorch_torch_cuda},--pop-state")
    endif()
endif()
