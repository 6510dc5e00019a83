#pragma once

#include "tests/support/paths.h"

namespace headway::test {

/// Stands a few model-written items in for StereoSet's development split.
class SmallDevSplit {
public:
    SmallDevSplit() {
        writeFile(m_data / "stereoset/dev.json", readFile(fixture("bias/stereoset.json")));
    }

private:
    ScratchFolder m_data;
    ScopedVariable m_variable{"HEADWAY_DATA_DIR", m_data.path()};
};

} // namespace headway::test
