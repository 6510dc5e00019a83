# What `cmake --install` lays out. The folders are the same under every prefix, so that an
# installation can be moved. core/data/duckdb.cpp knows the private one too.
set(private_folder lib/headway)
set(doc_folder share/doc/headway)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# Not install(TARGETS): that pads the RUNPATH in build/ with an empty entry, which makes the loader
# search the user's current folder. BUILD_RPATH reserves the room instead.
foreach(program headway headway-gui)
    if(TARGET ${program})
        set_property(TARGET ${program} APPEND PROPERTY BUILD_RPATH "$ORIGIN/../${private_folder}")
        install(PROGRAMS "$<TARGET_FILE:${program}>" DESTINATION bin)
        install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/${program}\"
            NEW_RPATH [[$ORIGIN/../${private_folder}]])")
    endif()
endforeach()

configure_file(cmake/InstallLibraries.cmake.in InstallLibraries.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/InstallLibraries.cmake")

# headway_install_output(<file> <argument>...)
# Installs what `headway <argument>...` prints, written again whenever the program changes.
function(headway_install_output file)
    cmake_path(GET file PARENT_PATH folder)
    set(output "${PROJECT_BINARY_DIR}/${file}")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
    add_custom_command(OUTPUT "${output}" COMMAND headway ${ARGN} > "${output}" DEPENDS headway VERBATIM)
    target_sources(programs PRIVATE "${output}")
    install(FILES "${output}" DESTINATION "${folder}")
endfunction()
headway_install_output(share/man/man1/headway.1 --manual)
headway_install_output(share/bash-completion/completions/headway --completion bash)
headway_install_output(share/fish/vendor_completions.d/headway.fish --completion fish)
headway_install_output(share/zsh/site-functions/_headway --completion zsh)
# Debian's zsh reads site-functions only under /usr/local, and this folder only under /usr.
headway_install_output(share/zsh/vendor-completions/_headway --completion zsh)

install(FILES README.md LICENSE DESTINATION "${doc_folder}")
install(DIRECTORY docs DESTINATION "${doc_folder}")
# These are compiled into the programs.
foreach(package libcli11-dev libsqlitecpp-dev nlohmann-json3-dev)
    install(FILES "/usr/share/doc/${package}/copyright" DESTINATION "${doc_folder}/licences/${package}" OPTIONAL)
endforeach()

if(HEADWAY_GUI)
    install(FILES resources/install/headway.desktop DESTINATION share/applications)
    install(FILES resources/install/mime.xml DESTINATION share/mime/packages RENAME headway.xml)
    install(FILES resources/icons/headway.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
