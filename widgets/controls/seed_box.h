#pragma once

#include <QSpinBox>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace headway {

/// Takes a seed. It is only as wide as five digits, though it holds ten.
class SeedBox : public QSpinBox {
public:
    SeedBox() {
        setKeyboardTracking(false);
        setRange(0, 99'999);
        setFixedWidth(sizeHint().width());
        setRange(0, std::numeric_limits<int>::max());
    }

    /// Emits nothing.
    void setSeed(std::uint64_t seed) {
        const QSignalBlocker quiet(this);
        setValue(static_cast<int>(std::min<std::uint64_t>(seed, maximum())));
    }
    std::uint64_t seed() const { return static_cast<std::uint64_t>(value()); }
};

} // namespace headway
