# The .deb and the relocatable archive, which scripts/package makes with CPack.
set(CPACK_GENERATOR DEB TZST)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench to probe, steer and debias language models")
set(CPACK_PACKAGE_CONTACT "The Headway project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
# With its component named, packing leaves install_manifest.txt to the user's own installation.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Headway finds the attention heads of a Hugging Face model that encode a concept,
steers them, and measures the effect. It also measures and lessens an encoder's
gender bias. It carries its own copy of libtorch.")
# dpkg-shlibdeps finds what is linked. The rest is what libcurl and Qt open at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)

if(HEADWAY_GUI)
    set(CPACK_PACKAGE_NAME headway)
    set(CPACK_DEBIAN_PACKAGE_CONFLICTS headway-server)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", fonts-dejavu-core, qt6-qpa-plugins")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "hicolor-icon-theme, qt6-svg-plugins, qt6-wayland, shared-mime-info")
else()
    set(CPACK_PACKAGE_NAME headway-server)
    set(CPACK_DEBIAN_PACKAGE_CONFLICTS headway)
endif()
set(CPACK_PACKAGE_FILE_NAME "${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")

include(CPack)
